/** `1 error`, `1,200 errors`. It groups digits itself, since starting `Intl` would slow the command down. */
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? one : many}`;
