/** What a confined process may touch. Whatever is not listed can be read and not written. It is plain JSON. */
export interface Confinement {
  /** Neither read nor written. */
  hidden: string[];
  /** Read-only, even inside a hidden or writable path. The longest path decides. */
  readable: string[];
  writable: string[];
  /** Unix sockets that it may connect to. */
  sockets: string[];
  network: boolean;
}

export const MECHANISM = process.platform === 'darwin' ? 'sandbox-exec' : 'bubblewrap';
