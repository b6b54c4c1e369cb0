import { css } from "lit";

export const editorStyles = css`
  .editors { container-type: inline-size; }
  .request { gap: 0; padding: 0; }
  .request > .heading { padding: 10px 10px 10px 16px; border-bottom: 1px solid var(--line); }
  .sides { display: grid; grid-template-columns: minmax(0, 1fr); }
  .side { display: flex; flex-direction: column; gap: 10px; min-width: 0; padding: 14px 16px; }
  .side + .side { border-top: 1px solid var(--line); }
  .text-box { display: flex; flex: 1; flex-direction: column; gap: 8px; }
  will-it-fit-text { height: 220px; }
  .section will-it-fit-text { height: 160px; }
  .side:only-child will-it-fit-text { height: 340px; }
  @container (min-width: 680px) {
    .sides:has(.form) { grid-template-columns: minmax(0, 1.1fr) minmax(0, 1fr); }
    .side + .side { border-top: 0; border-left: 1px solid var(--line); }
    /* The text stays in sight beside a long form. */
    .side + .side .text-box { position: sticky; top: 12px; max-height: calc(100vh - 24px); }
    .side + .side will-it-fit-text { flex: 1 1 220px; min-height: 220px; }
  }
  @container (max-width: 400px) {
    .request > .heading { column-gap: 6px; padding-inline: 10px 4px; }
    .side, .request .foot { padding-inline: 10px; }
    .file .amounts, .exports .icon { display: none; }
    .exports button { padding-inline: 7px; }
    .request > .heading h2 { flex: 1 0 calc(100% - 80px); }
    .request > .heading .segmented { order: 1; }
    .shortcut b { flex: 1; }
    .shortcut b + span { display: none; }
    .card-heading { column-gap: 4px; }
  }
  .foot { display: flex; flex-wrap: wrap; align-items: start; justify-content: space-between; gap: 10px 24px; padding: 10px 16px; border-top: 1px solid var(--line); }
  .foot:not(:has(*)) { display: none; }
  .exports { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
  .exports > span { display: flex; align-items: center; gap: 5px; margin-right: 4px; color: var(--muted); font-size: 13px; }

  .stack, .section, .card, .pairs, .notes { display: grid; gap: 10px; grid-template-columns: minmax(0, 1fr); align-content: start; }
  .pairs, .notes { gap: 6px; }
  .section + .section, .stack > .subheading { padding-top: 12px; border-top: 1px solid var(--line); }
  .section > .stack { grid-template-columns: repeat(auto-fill, minmax(min(100%, 330px), 1fr)); align-items: start; }
  .section > .stack > :not(.card) { grid-column: 1 / -1; }
  .section > :is(.fields, .pairs) { max-width: 420px; }
  .options { display: grid; gap: 8px; max-width: 100%; }
  .options .fields { gap: 8px 20px; }
  .options .field { display: flex; flex: 0 1 auto; align-items: center; gap: 8px; }
  .options .field > span { flex: none; font-size: 13px; }
  .options :is(input, select) { width: auto; min-width: 88px; height: calc(var(--control) - 4px); }
  .options input { field-sizing: content; }
  .files { display: grid; gap: 8px; grid-template-columns: minmax(0, 1fr); }
  .files ul { border: 1px solid var(--line); border-radius: 8px; }
  .file { position: relative; font-size: 13px; }
  .file + .file { border-top: 1px solid var(--line); }
  .file summary { display: flex; flex-wrap: wrap; align-items: center; gap: 0 6px; min-height: calc(var(--control) + 6px); margin-right: 100px; padding: 4px 8px; border-radius: 8px; list-style: none; cursor: pointer; }
  .file summary > .icon { color: var(--muted); }
  .file [open] summary > .icon { rotate: 90deg; }
  .file .tools { position: absolute; top: 5px; right: 4px; align-items: center; gap: 6px; }
  .file .link { min-height: 0; }
  .file .text-box { padding: 0 8px 8px; }
  .card { gap: 8px; padding: 6px 12px 8px; border: 1px solid var(--line); border-radius: 8px; background: var(--sunken); }
  .card:nth-child(n + 6) { content-visibility: auto; contain-intrinsic-size: auto 160px; }
  .card-heading { gap: 2px 8px; min-height: 30px; margin-right: -6px; }
  .repeat { display: flex; align-items: center; gap: 5px; color: var(--muted); }
  .repeat input { width: 54px; height: calc(var(--control) - 6px); padding-inline: 7px; color: var(--text); }

  .fields { display: flex; flex-wrap: wrap; align-items: end; gap: 8px; }
  .field { display: grid; flex: 1 1 88px; gap: 3px; min-width: 0; }
  .field:has(select) { flex-basis: 150px; }
  .field.time { flex-basis: 200px; }
  .field > span, .caption { color: var(--muted); font-size: 12px; font-weight: 500; }
  .pair { display: grid; grid-template-columns: minmax(0, 1.3fr) minmax(0, 1fr) auto; align-items: center; gap: 6px; margin-right: -6px; }
  .adders { display: flex; flex-wrap: wrap; gap: 0 4px; margin: -4px 0 -2px -7px; }
  .add { gap: 3px; }
  .stack > .stack > .adders .add, .section > .stack > .adders .add, .subheading .add { color: var(--accent); }

  .note { position: relative; display: flex; gap: 6px; color: var(--tone); font-size: 13px; }
  .note > .icon { margin-top: 1px; }
  .note .fixes { margin-block: 4px; }
  /* In two columns, the same fixes are in sight among the problems. */
  @container element (min-width: 880px) { .note .fixes { display: none; } }
  .note .fix { min-height: 24px; padding: 0 8px; font-size: 12.5px; }
`;
