/** What agents keep running between calls, such as a model server, until the run has nothing for them to do. */
export class Afterwards {
  readonly #stops = new Set<() => Promise<void>>();

  add(stop: () => Promise<void>): void {
    this.#stops.add(stop);
  }

  async stopAll(): Promise<void> {
    const stops = [...this.#stops];
    this.#stops.clear();
    await Promise.allSettled(stops.map((stop) => stop()));
  }
}
