/** The program and arguments that run a command in a network namespace that has only loopback. */
export const onLoopback = (...command) => [
  "unshare",
  ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command],
];
