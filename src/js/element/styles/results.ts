import { css } from "lit";

export const resultStyles = css`
  .colour-0 { --colour: light-dark(#4c78dd, #6f97f2); }
  .colour-1 { --colour: light-dark(#1b9c8a, #3fbfac); }
  .colour-2 { --colour: light-dark(#9a66d6, #b48bea); }
  .colour-3 { --colour: light-dark(#d9822b, #e69d53); }
  .colour-4 { --colour: light-dark(#cf5a92, #e682b2); }
  .colour-5 { --colour: light-dark(#76962c, #9dbb57); }
  .taken { --colour: color-mix(in srgb, var(--text) 36%, var(--surface)); }
  .swatch { display: inline-block; flex: none; width: 9px; height: 9px; border-radius: 3px; background: var(--colour); }
  .bar { display: block; width: 100%; height: 8px; border-radius: 3px; background: var(--track); }
  rect { fill: var(--colour); }
  .amounts, .facts, .meter, table { font-variant-numeric: tabular-nums; }
  .amounts { color: var(--muted); font-size: 13px; }
  .results .heading + .hint { margin-top: -8px; }

  .verdict, button.shortcut, button.shortcut:hover {
    display: flex; gap: 12px; padding: 14px 16px;
    border: 1px solid color-mix(in srgb, var(--tone) 30%, var(--surface)); border-radius: var(--radius);
    background: color-mix(in srgb, var(--tone) 7%, var(--surface)); font-size: 13px;
  }
  button.shortcut, button.shortcut:hover {
    position: sticky; bottom: 8px; z-index: 2; gap: 6px; height: 42px; padding: 0 12px;
    color: var(--tone); box-shadow: 0 2px 12px #0002;
  }
  /* The shortcut comes to rest under the verdict that it repeats. */
  @container element (max-width: 879px) {
    .verdict { position: relative; z-index: 2; margin-top: -58px; scroll-margin-top: 12px; }
    button.shortcut:focus-visible { z-index: 3; }
  }
  .shortcut b { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .shortcut span { margin-left: auto; white-space: nowrap; }
  @container element (min-width: 880px) { button.shortcut, button.shortcut:hover { display: none; } }
  .verdict > .icon { width: 24px; height: 24px; color: var(--tone); stroke-width: 1.3; }
  .headline { color: var(--tone); font-size: 17px; font-weight: 600; line-height: 24px; letter-spacing: -0.015em; }
  .verdict > div { flex: 1; min-width: 0; }
  .skipped { color: var(--muted); }
  .borrowed {
    display: flex; align-items: center; justify-content: space-between; gap: 12px; margin-top: 10px; padding-top: 10px;
    border-top: 1px solid color-mix(in srgb, var(--tone) 20%, var(--surface));
  }
  .borrowed button { flex: none; }
  .others .problem + .problem { margin-top: 12px; }
  .where .link { opacity: 1; }
  .where { margin-top: -2px; font-weight: 600; }

  .problem { position: relative; display: flex; gap: 8px; }
  .problem + .problem { margin-top: 8px; padding-top: 12px; border-top: 1px solid var(--line); }
  .problem > .icon { margin-top: 2px; color: var(--tone); }
  .help { margin-top: 2px; color: var(--muted); font-size: 13px; }
  .fixes { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 8px; }
  .about { display: flex; flex-wrap: wrap; align-items: center; gap: 0 12px; margin-top: 4px; color: var(--muted); font-size: 12px; }
  .about > :first-child { color: var(--tone); font-weight: 500; }
  .suggestions, .suggestions ul { display: grid; gap: 6px; }
  .suggestions { gap: 8px; padding-top: 12px; border-top: 1px solid var(--line); }
  .suggestions .fix { width: 100%; padding-block: 5px; }

  .strategies { container-type: inline-size; }
  .choices { display: flex; flex-wrap: wrap; gap: 6px; }
  .strategy { display: grid; flex: 1 1 40%; gap: 2px; padding: 7px 8px; white-space: nowrap; }
  @container (min-width: 400px) { .strategy { flex-basis: auto; } }
  .strategy span { color: var(--muted); font-size: 11px; }
  .strategy b { display: flex; align-items: center; gap: 4px; color: var(--tone); font-size: 12.5px; }
  .strategy[aria-pressed="true"] { border-color: var(--accent); box-shadow: 0 0 0 1px var(--accent); }

  .nodes { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 190px), 1fr)); gap: 8px; }
  .node, .left-over { display: grid; gap: 7px; align-content: start; padding: 9px 10px 10px; border: 1px solid var(--line); border-radius: 8px; font-size: 13px; }
  .node:not(.idle) { background: var(--sunken); }
  .node-name { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 6px; }
  .meter { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 2px 8px; color: var(--muted); font-size: 12px; }
  .meter > :first-child { color: var(--text); }
  .chips { display: flex; flex-wrap: wrap; gap: 2px 12px; font-size: 12px; }
  .chip { display: inline-flex; align-items: baseline; gap: 5px; }
  .left-over { gap: 3px; border: 1px dashed var(--error); }
  .left-over b { color: var(--error); }

  .entry { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 7px; padding: 6px 10px; border-radius: 6px; background: var(--sunken); font-size: 13px; }
  .entry .amounts { margin-left: auto; }
  .between { display: flex; align-items: center; gap: 4px; padding: 3px 7px; color: var(--muted); font-size: 12px; }
  .facts { display: grid; grid-template-columns: minmax(6em, auto) auto; gap: 6px 16px; font-size: 13px; }
  .facts dt { color: var(--muted); }
  .facts dd { text-align: end; }

  .meter.large { gap: 4px 8px; margin-bottom: 4px; font-size: 13px; }
  .meter b { color: var(--text); }

  svg.timeline { display: block; width: 100%; height: 170px; border-radius: 6px 6px 0 0; background: var(--sunken); }
  svg.timeline path { fill: var(--colour); }
  svg.timeline text { fill: var(--muted); font-size: 12px; }
  .limit { stroke: var(--muted); stroke-dasharray: 4 3; }
  .shortage { stroke: var(--error); stroke-width: 3; }
  .facts .short { color: var(--error); font-weight: 500; }
  .axis { display: flex; justify-content: space-between; margin-top: -10px; padding-top: 3px; border-top: 1px solid var(--edge); color: var(--muted); font-size: 12px; }

  .lined { font-size: 13px; }
  .lined > li + li { margin-top: 8px; padding-top: 8px; border-top: 1px solid var(--line); }
  .changed { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 0 12px; }
  .changed .amounts b { color: var(--text); }
  .gains { color: var(--good); }
  .loses { color: var(--error); }
`;
