import type { Reading, Tokens } from './preset.ts';

const FIELDS = ['inputTokens', 'cachedTokens', 'cacheWriteTokens', 'outputTokens', 'usd'] as const;

/** A report can come twice or late, but a count never falls. */
function greater(known: Tokens, reported: Tokens): Tokens {
  const risen = FIELDS.filter(
    (field) => Number.isFinite(reported[field]) && Number(reported[field]) >= (known[field] ?? 0),
  );
  return { ...known, ...Object.fromEntries(risen.map((field) => [field, reported[field]])) };
}

/** Adds up a call's usage from a CLI's reports of single requests and of its totals. */
export class Tally {
  readonly #requests = new Map<string, Tokens>();
  #latest = '';
  #totals: Tokens = {};

  add({ request, totals }: Reading): void {
    if (totals) this.#totals = greater(this.#totals, totals);
    if (!request) return;
    this.#latest = request.id ?? this.#latest;
    this.#requests.set(this.#latest, greater(this.#requests.get(this.#latest) ?? {}, request));
  }

  get sum(): Tokens {
    const sum: Tokens = {};
    for (const request of this.#requests.values()) {
      for (const field of FIELDS) if (field in request) sum[field] = (sum[field] ?? 0) + Number(request[field]);
    }
    return greater(sum, this.#totals);
  }
}
