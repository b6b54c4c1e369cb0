import { css } from "lit";

/** The theme, and the controls that every view shares. Colours follow the page's `color-scheme`. */
export const baseStyles = css`
  :host { display: block; container: element / inline-size; }
  :host([hidden]), [hidden] { display: none !important; }

  .root {
    --font: var(--will-it-fit-font, Inter, system-ui, sans-serif);
    --mono: var(--will-it-fit-mono-font, ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace);
    --radius: var(--will-it-fit-radius, 10px);
    --text: var(--will-it-fit-text, light-dark(#1c2128, #e7eaee));
    --muted: var(--will-it-fit-muted, light-dark(#5a6370, #9fa8b4));
    --surface: var(--will-it-fit-surface, light-dark(#fff, #191c21));
    --line: var(--will-it-fit-line, light-dark(#e1e4e8, #2e333b));
    --accent: var(--will-it-fit-accent, light-dark(#2456c9, #8db2ff));
    --error: var(--will-it-fit-error, light-dark(#b92c26, #ff9189));
    --warning: var(--will-it-fit-warning, light-dark(#8a5700, #e9b955));
    --good: var(--will-it-fit-good, light-dark(#16713f, #68d196));
    --sunken: color-mix(in srgb, var(--text) 3%, var(--surface));
    --track: color-mix(in srgb, var(--text) 8%, var(--surface));
    --edge: color-mix(in srgb, var(--text) 24%, var(--surface));
    --control: 32px;
    font: 14px/1.45 var(--font);
    color: var(--text);
    overflow-wrap: anywhere;
  }
  .root[inert] { opacity: 0.6; }
  .error { --tone: var(--error); }
  .warning { --tone: var(--warning); }
  .good { --tone: var(--good); }
  .neutral { --tone: var(--muted); }

  *, ::before, ::after { box-sizing: border-box; }
  h2, h3, p, ul, ol, dl, dd, pre, fieldset { margin: 0; padding: 0; }
  ul, ol { list-style: none; }
  fieldset { border: 0; min-width: 0; }
  pre { font: 12.5px/1.5 var(--mono); white-space: pre-wrap; }
  h2 { font-size: 15px; font-weight: 600; letter-spacing: -0.01em; }
  h3 { font-size: 13px; font-weight: 600; }
  b { font-weight: 600; }
  :focus-visible, .segmented label:has(:focus-visible), label.link:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: 1px;
  }
  [tabindex="-1"]:focus-visible { outline-width: 1px; }
  .root:focus-visible { outline: none; }
  input, select, button { scroll-margin-block: 96px; }
  .unseen { position: absolute; width: 1px; height: 1px; padding: 0; border: 0; overflow: hidden; clip-path: inset(50%); }
  .hint { color: var(--muted); font-size: 13px; }
  .hint:empty { display: none; }
  .icon {
    flex: none; width: 16px; height: 16px;
    fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round;
  }
  .tag {
    padding: 0 6px; border-radius: 9px; background: var(--track);
    color: var(--muted); font-size: 11.5px; font-weight: 500; white-space: nowrap;
  }

  .columns, .column, .pictures { display: grid; gap: 16px; grid-template-columns: minmax(0, 1fr); align-content: start; }
  .pictures { gap: 12px; }
  .pictures[inert] { opacity: 0.45; filter: grayscale(1); }
  .skip { position: absolute; z-index: 4; margin: 8px; }
  .skip:not(:focus) { opacity: 0; pointer-events: none; }
  .results { gap: 12px; scroll-margin-top: 12px; border-radius: var(--radius); }
  @container (min-width: 880px) {
    .columns { grid-template-columns: minmax(0, 1fr) clamp(360px, 33%, 500px); align-items: start; }
    .results { position: sticky; top: 12px; }
  }
  .panel {
    position: relative; display: grid; gap: 10px; grid-template-columns: minmax(0, 1fr); padding: 14px 16px 16px;
    border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface);
  }
  .heading, .subheading, .card-heading { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 12px; }
  .subheading { justify-content: space-between; }
  .tools { display: flex; margin-left: auto; }

  input, select, button { font: inherit; color: inherit; }
  input, select {
    width: 100%; min-width: 0; height: var(--control); padding: 0 9px;
    border: 1px solid var(--edge); border-radius: 6px; background: var(--surface);
    text-overflow: ellipsis;
  }
  select { padding-inline: 5px; }
  input:focus-visible, select:focus-visible { outline-offset: -1px; }
  input::placeholder { color: var(--muted); opacity: 0.85; }
  :is(input, select):is(.error, .warning) { border-color: var(--tone); box-shadow: 0 0 0 3px color-mix(in srgb, var(--tone) 14%, transparent); }
  :is(input, select):disabled { background: var(--sunken); color: var(--muted); }
  .inline { display: flex; align-items: center; gap: 8px; color: var(--muted); font-size: 13px; white-space: nowrap; }
  .inline select, .pager select { width: auto; height: calc(var(--control) - 4px); color: var(--text); }

  button {
    display: inline-flex; align-items: center; gap: 5px; min-height: calc(var(--control) - 4px); padding: 2px 10px;
    border: 1px solid var(--line); border-radius: 6px; background: var(--surface);
    font-size: 13px; font-weight: 500; text-align: start; cursor: pointer;
  }
  button:hover { background: var(--track); }
  button:disabled, button[aria-disabled="true"] { opacity: 0.4; background: none; cursor: default; }
  .quiet { padding-inline: 6px; border-color: transparent; background: none; color: var(--muted); }
  .square { justify-content: center; width: calc(var(--control) - 4px); padding: 0; }
  .fix { border-color: color-mix(in srgb, var(--accent) 40%, transparent); color: var(--accent); }
  .fix[aria-disabled="true"] { opacity: 1; color: var(--muted); }
  .link, button.link:hover {
    position: relative; min-height: 24px; padding: 0; border: 0; border-radius: 2px; background: none;
    color: var(--accent); font-size: inherit; font-weight: inherit; cursor: pointer;
    text-decoration: underline color-mix(in srgb, currentColor 40%, transparent); text-underline-offset: 3px;
  }

  label.link { white-space: nowrap; }

  .segmented { display: inline-flex; padding: 2px; border-radius: 7px; background: var(--track); font-size: 13px; }
  .segmented label {
    position: relative; display: grid; place-items: center; height: calc(var(--control) - 8px); padding: 0 10px;
    border: 1px solid transparent; border-radius: 5px; color: var(--muted); font-weight: 500; white-space: nowrap;
  }
  .segmented input { position: absolute; inset: 0; height: 100%; margin: 0; opacity: 0; cursor: pointer; }
  .segmented label:has(:checked) { border-color: var(--edge); background: var(--surface); color: var(--text); }
  .pager { display: flex; align-items: center; justify-content: center; gap: 6px; color: var(--muted); font-size: 13px; }

  .notices { position: sticky; bottom: 20px; z-index: 3; display: flex; align-items: end; justify-content: center; height: 0; }
  .notice {
    display: flex; align-items: center; gap: 12px; max-width: 94%; padding: 6px 6px 6px 14px;
    border: 1px solid transparent; border-radius: var(--radius); background: var(--text); color: var(--surface);
    box-shadow: 0 6px 24px #0003;
  }
  .notice p { display: flex; flex-wrap: wrap; align-items: center; gap: 0 12px; min-width: 0; }
  .notice button, .notice button:hover { flex: none; outline-color: currentColor; background: none; color: inherit; font-weight: 600; }
  @container (max-width: 879px) { .notices { bottom: 60px; } }

  @media (pointer: coarse) {
    .root { --control: 40px; }
    .square { width: 30px; }
    /* Smaller text makes a phone zoom in on focus. */
    input, select { font-size: 16px; }
  }
  @media (forced-colors: active) {
    .segmented label:not(:has(:checked)) { border-color: Canvas; }
    .swatch, .bar { forced-color-adjust: none; }
  }
`;
