// Compares our verdicts with a real Ray's, on single requests and on whole programs.
import programs from "./programs/index.mjs";
import requests from "./requests.mjs";

const FAMILIES = { requests, programs };

export default function conform({ only, ...options }) {
  const names = Object.keys(FAMILIES);
  if (only && !names.includes(only)) throw new Error(`--only takes ${names.join(" or ")}`);
  return (only ? [only] : names).reduce((faults, name) => faults + FAMILIES[name](options), 0);
}
