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
  /** For a hidden file, the file to show in its place. Linux only. */
  standIns?: Record<string, string>;
  /** Linux only. */
  overlays?: Overlay[];
}

/** A writable folder through which others show, the first of `over` on top. Writes never reach them. */
export interface Overlay {
  folder: string;
  over: string[];
  /** An empty folder for the kernel's use, on the same file system. */
  work: string;
}

export const MECHANISM = process.platform === 'darwin' ? 'sandbox-exec' : 'bubblewrap';

/** Under bubblewrap each process has its own of these, empty but for the paths that are listed inside them. */
export const TEMPORARY = MECHANISM === 'bubblewrap' ? ['/tmp', '/var/tmp'] : [];
