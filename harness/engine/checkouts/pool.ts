import { join } from 'node:path';
import { Checkout } from '../../system/checkout.ts';
import { claim } from '../../system/claim.ts';
import { endAllOrphans } from '../../system/process-group.ts';
import { sha256 } from '../../system/text.ts';
import type { Site } from '../line/site.ts';

/** Gates and agents never share a checkout, so no agent can touch the dependencies that the tests run with. */
type Role = 'judge' | 'reader';

type Place = Pick<Site, 'line' | 'repository'>;

/** Warm checkouts, each lent to one user at a time and held by this process until `close`. */
export class CheckoutPool {
  readonly #idle: Record<Role, Checkout[]> = { judge: [], reader: [] };
  readonly #releases: (() => void)[] = [];

  async lend<T>(site: Place, role: Role, use: (checkout: Checkout) => Promise<T>): Promise<T> {
    const checkout = this.#idle[role].pop() ?? this.#claim(site, role);
    try {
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
      const release = claim(join(home, 'claim'), () => true);
      if (!release) continue;
      // Its last holder may have been killed, leaving an agent at work in it.
      endAllOrphans(line.processes);
      this.#releases.push(release);
      return new Checkout(repository, home);
    }
  }
}
