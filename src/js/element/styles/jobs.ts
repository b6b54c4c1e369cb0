import { css } from "lit";

export const jobStyles = css`
  .trials { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 220px), 1fr)); align-items: end; gap: 8px 12px; }
  .trials .field > span, code { font-family: var(--mono); }
  .tried input { border-color: var(--accent); font-weight: 600; }
  code { color: var(--text); font-size: 12.5px; }
  .inputs .heading + .hint { margin-top: -8px; }
  .job-files will-it-fit-text { height: 200px; }

  .holder { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 7px; }
  .holder .link { margin-left: auto; font-size: 12px; }
  .holder + .amounts { padding-left: 16px; }
  .vacant { --colour: color-mix(in srgb, var(--text) 14%, var(--surface)); }
  .apart .bar { height: 16px; background: none; }
  .apart rect { stroke: var(--surface); stroke-width: 2; }
  .meter .chips { width: 100%; }
`;
