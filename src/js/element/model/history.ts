const MOST_STEPS = 200;
const TYPING_PAUSE_MS = 1000;

/** Undo and redo. A run of typing in one place is one step. */
export class History<State> {
  #past: State[] = [];
  #future: State[] = [];
  #typingIn: string | undefined;
  #typedAt = 0;

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  record(before: State, typingIn?: string): void {
    const now = performance.now();
    const continues = typingIn !== undefined && typingIn === this.#typingIn && now - this.#typedAt < TYPING_PAUSE_MS;
    if (!continues) this.#past = [...this.#past.slice(1 - MOST_STEPS), before];
    this.#future = [];
    this.#typingIn = typingIn;
    this.#typedAt = now;
  }

  /** Rewrites every step, for a change from elsewhere that undoing must not take back. */
  rewrite(change: (state: State) => State): void {
    this.#past = this.#past.map(change);
    this.#future = this.#future.map(change);
  }

  undo(current: State): State | undefined {
    return this.#travel(this.#past, this.#future, current);
  }

  redo(current: State): State | undefined {
    return this.#travel(this.#future, this.#past, current);
  }

  #travel(from: State[], to: State[], current: State): State | undefined {
    const state = from.pop();
    if (state !== undefined) to.push(current);
    this.#typingIn = undefined;
    return state;
  }
}
