import { css } from "lit";

/** The plain text area and the code editor are set alike, so that one replaces the other unnoticed. */
export const textStyles = css`
  :host {
    --gutter: 40px;
    display: flex; flex-direction: column; box-sizing: border-box; min-height: 0; overflow: hidden;
    border: 1px solid var(--line); border-radius: 8px; background: var(--sunken);
    font: 12.5px/20px var(--mono); tab-size: 4;
  }
  :host(:focus-within) { outline: 2px solid var(--accent); outline-offset: -1px; }
  @media (pointer: coarse) { :host { font-size: 16px; line-height: 22px; } }

  p { margin: 0; padding: 4px 10px; border-top: 1px solid var(--line); color: var(--warning); font: 12px/1.45 var(--font); }
  .editor { display: contents; }
  .plain { flex: 1; overflow: auto; }
  .sheet { position: relative; min-height: 100%; }
  .lines, textarea {
    box-sizing: border-box; padding: 10px 10px 10px var(--gutter);
    font: inherit; white-space: break-spaces; overflow-wrap: anywhere;
  }
  /* Here a Hadoop key is longer than a row, and would leave its line's first row blank. */
  @media (width < 500px) { .lines div, textarea, .cm-line { word-break: break-all; } }
  .lines { color: transparent; counter-reset: line; }
  .lines div { position: relative; min-height: 1lh; }
  .lines div::before {
    content: counter(line); counter-increment: line;
    position: absolute; right: calc(100% + 12px); color: var(--muted); white-space: nowrap;
  }
  textarea {
    position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; overflow: hidden;
    border: 0; outline: none; background: none; color: var(--text); resize: none;
  }

  .error, .cm-lintRange-error { --tone: var(--error); }
  .warning, .cm-lintRange-warning { --tone: var(--warning); }
  .lines span, .cm-lintRange { text-decoration: underline wavy var(--tone) 1px; text-underline-offset: 3px; text-decoration-skip-ink: none; }
  .tok-string, .tok-typeName { color: light-dark(#0d6a5b, #7fd0bf); }
  .tok-number, .tok-bool { color: light-dark(#2456c9, #9dbcff); }
  .tok-keyword { color: light-dark(#7b3fb5, #cfa9f5); }
  .tok-comment, .tok-meta { color: var(--muted); }
`;
