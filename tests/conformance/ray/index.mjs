// Compares our verdicts with a real Ray's, on single requests, on whole programs and through the Python package.
import live from "./live/index.mjs";
import programs from "./programs/index.mjs";
import requests from "./requests.mjs";

const FAMILIES = { requests, programs, live };

export default function conform({ only, ...options }) {
  const names = Object.keys(FAMILIES);
  if (only && !names.includes(only)) throw new Error(`--only takes one of ${names.join(", ")}`);
  return (only ? [only] : names).reduce((faults, name) => faults + FAMILIES[name](options), 0);
}
