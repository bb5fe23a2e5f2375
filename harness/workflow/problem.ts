/** A fault in a configuration file, and where it is. */
export interface Problem {
  file: string;
  line: number;
  column: number;
  message: string;
}

export const describeProblem = ({ file, line, column, message }: Problem) => `${file}:${line}:${column}: ${message}`;
