// A job is written once, as a generator of library calls, and runs either at once or in the background.

import { checkAllForm, checkForm, edit, find, identify, print, read, suggestForm } from "../../api.js";

const library = { checkAllForm, checkForm, edit, find, identify, print, read, suggestForm };
type Library = typeof library;

/** Calls the library's function `name` away from the main thread, usually in a worker. */
export type Offload = (name: keyof Library, args: unknown[]) => Promise<unknown>;

export type Job<Result> = Generator<[name: keyof Library, args: unknown[]], Result, unknown>;

export function* ask<Result>(name: keyof Library, ...args: unknown[]): Job<Result> {
  return (yield [name, args]) as Result;
}

export const call = (name: keyof Library, args: unknown[]): unknown => Reflect.apply(library[name], undefined, args);

export function runNow<Result>(job: Job<Result>): Result {
  let step = job.next();
  while (!step.done) {
    let answer: unknown;
    try {
      answer = call(...step.value);
    } catch (error) {
      step = job.throw(error);
      continue;
    }
    step = job.next(answer);
  }
  return step.value;
}

export const TYPING_PAUSE_MS = 150;

export const pause = (milliseconds: number): Promise<void> => new Promise((resume) => setTimeout(resume, milliseconds));

/** With no worker, input is at least handled between one call and the next. */
const betweenEvents: Offload = (name, args) => pause(0).then(() => call(name, args));

/** Gives `undefined` as soon as the result is no longer `wanted`. */
export async function runLater<Result>(
  job: Job<Result>,
  wanted: () => boolean,
  offload: Offload = betweenEvents,
): Promise<Result | undefined> {
  let step = job.next();
  while (!step.done && wanted()) {
    step = await offload(...step.value).then(
      (answer) => job.next(answer),
      (error) => job.throw(error),
    );
  }
  return step.done && wanted() ? step.value : undefined;
}
