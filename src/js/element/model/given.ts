/** Tells a new value of a property from an old one that a framework builds afresh for each render. */
export class Given {
  #value: unknown;
  #json: string | undefined;

  /** Notes the value, and says whether it is an equal copy of the last. The very same one is given on purpose. */
  repeats(value: unknown): boolean {
    const json = JSON.stringify(value);
    const isCopy = value !== this.#value && json === this.#json;
    [this.#value, this.#json] = [value, json];
    return isCopy;
  }
}
