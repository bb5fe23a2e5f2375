import type { Confinement } from '../../system/sandbox/confinement.ts';

type Paths = Partial<Pick<Confinement, 'readable' | 'writable'>>;

/** A confinement that allows these paths too. */
export const widened = (confinement: Confinement | undefined, { readable = [], writable = [] }: Paths) =>
  confinement && {
    ...confinement,
    readable: [...confinement.readable, ...readable],
    writable: [...confinement.writable, ...writable],
  };
