import { join } from 'node:path';
import { Checkout } from '../../system/checkout.ts';
import { claim, holderOf } from '../../system/claim.ts';
import { listFolder, remove } from '../../system/files.ts';
import { endAllOrphans } from '../../system/process-group.ts';
import { sha256 } from '../../system/text.ts';
import type { Line } from '../line/folders.ts';
import type { Site } from '../line/site.ts';
import { waitForShared } from './shared-use.ts';

/** Gates and agents never share a checkout, so no agent can touch the dependencies that the tests run with. */
type Role = 'judge' | 'reader';

type Place = Pick<Site, 'line' | 'repository'> & Partial<Pick<Site, 'signal'>>;

const CLAIM = 'claim';
const NOTES = 'notes.json';

export const checkoutHolder = (home: string) => holderOf(join(home, CLAIM), () => true);

/** All but its claim. The notes come first: with those gone, whatever else is left counts as cold. */
export const contentsOf = (home: string): string[] =>
  [NOTES, ...listFolder(home).filter((name) => name !== CLAIM && name !== NOTES)].map((name) => join(home, name));

export function claimCheckout(line: Line, home: string): (() => void) | undefined {
  const release = claim(join(home, CLAIM), () => true);
  if (!release) return undefined;
  // Its last holder may have been killed, leaving an agent at work in it.
  endAllOrphans(line.processes);
  // A power cut can leave files empty that its notes call set up.
  if (release.afterReboot) contentsOf(home).forEach(remove);
  return release;
}

/** Warm checkouts, each lent to one user at a time and held by this process until `close`. */
export class CheckoutPool {
  readonly #idle: Record<Role, Checkout[]> = { judge: [], reader: [] };
  readonly #releases: (() => void)[] = [];

  async lend<T>(site: Place, role: Role, use: (checkout: Checkout) => Promise<T>): Promise<T> {
    const checkout = this.#idle[role].pop() ?? this.#claim(site, role);
    try {
      await waitForShared(site);
      return await use(checkout);
    } finally {
      this.#idle[role].push(checkout);
    }
  }

  close(): void {
    for (const release of this.#releases.splice(0)) release();
  }

  #claim({ line, repository }: Place, role: Role): Checkout {
    for (let slot = 1; ; slot++) {
      const home = join(line.checkouts, `${sha256(repository.gitDir).slice(0, 6)}-${role}-${slot}`);
      const release = claimCheckout(line, home);
      if (!release) continue;
      this.#releases.push(release);
      return new Checkout(repository, home);
    }
  }
}
