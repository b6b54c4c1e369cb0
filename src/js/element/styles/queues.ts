import { css } from "lit";

export const queueStyles = css`
  .tree { display: grid; grid-template-columns: fit-content(36%) minmax(0, 1fr) auto; gap: 6px 10px; font-size: 13px; }
  .tree li { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; align-items: center; }
  .tree .bar { height: 14px; background: var(--sunken); }
  .tree .amounts { font-size: 12px; text-align: end; white-space: nowrap; }
  .tree .amounts b { color: var(--text); }
  .reach { opacity: 0.2; }
  .excess { fill: var(--error); }
  .queue-name { padding-left: calc(var(--depth, 0) * 11px); overflow-wrap: anywhere; }
  .depth-1 { --depth: 1; }
  .depth-2 { --depth: 2; }
  .depth-3 { --depth: 3; }
  .depth-4 { --depth: 4; }
  .depth-5 { --depth: 5; }
  .depth-6 { --depth: 6; }

  .scrolls { container-type: inline-size; overflow-x: auto; }
  table { width: 100%; border-collapse: collapse; font-size: 12.5px; overflow-wrap: normal; }
  th, td { padding: 4px; text-align: end; }
  tr > th:first-child:not(.written) { padding-left: 0; text-align: start; }
  thead th { padding: 0; color: var(--muted); font-size: 12px; font-weight: 500; vertical-align: bottom; }
  thead button { align-items: end; font-size: 12px; text-align: inherit; }
  thead .quiet { gap: 0; padding-inline: 5px 3px; }
  thead th:first-child .quiet { margin-left: calc(var(--control) - 2px); padding-left: 0; }
  [aria-sort] .quiet { color: var(--text); }
  thead .written { padding: 0 4px 3px; text-align: start; }
  thead [colspan].written { padding-bottom: 0; color: var(--text); }
  tbody tr { height: 44px; border-top: 1px solid var(--line); }
  tbody th { position: sticky; left: 0; width: 24%; background: var(--surface); font-weight: 600; }
  td { white-space: nowrap; }
  td > input { display: block; width: auto; min-width: 58px; max-width: 100px; height: calc(var(--control) - 4px); padding-inline: 7px; field-sizing: content; }
  td.lines { padding-left: 10px; }
  td.lines span { display: block; line-height: 1.3; }
  td.lines span + span { color: var(--muted); font-size: 12px; }
  .queue-path { display: flex; align-items: center; gap: 2px; min-width: 130px; overflow-wrap: anywhere; }
  .queue-path button { flex: none; outline-offset: -2px; }
  .queue-path .icon { stroke-width: 2.2; }
  .queue-path [aria-expanded="true"] { background: var(--track); color: var(--text); }
  .above { color: var(--muted); font-weight: 400; }

  tbody .opened { border-top: 0; }
  .opened > td { padding: 0 0 8px; }
  .queue-actions {
    position: sticky; left: 0; display: flex; flex-wrap: wrap; align-items: center; gap: 6px; width: 100cqw; padding: 8px;
    border-radius: 8px; background: var(--sunken); text-align: start; white-space: normal;
  }
  .queue-actions .inline { flex-wrap: wrap; gap: 4px 8px; max-width: 100%; }
  .queue-actions :is(input, select) { width: 180px; height: calc(var(--control) - 4px); color: var(--text); }
  .queue-table .adders { margin-block: 0; }

  .queue-table .rebalance { margin-top: 0; }
  /* In two columns, the list of problems shows it beside the table. */
  @container element (min-width: 880px) { .queue-table .rebalance { display: none; } }
`;
