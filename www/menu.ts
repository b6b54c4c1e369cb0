// A button that opens a list of actions. Unlike in a <select>, moving through them chooses none.

import { html, type TemplateResult } from "lit";
import { icon } from "../src/js/element/views/icons.js";

const WIDTH = 320;
const MARGIN = 12;

const menuOf = (event: Event): HTMLElement | null => (event.currentTarget as Element).closest("[popover]");

/** Closes the menu that the event is in, and then acts. */
export const choosing =
  (act: () => void) =>
  (event: Event): void => {
    menuOf(event)?.hidePopover();
    act();
  };

export const menuItem = (label: unknown, act: () => void): TemplateResult =>
  html`<button type="button" @click=${choosing(act)}>${label}</button>`;

function place({ currentTarget }: Event): void {
  const menu = currentTarget as HTMLElement;
  const { right, bottom } = (menu.previousElementSibling as Element).getBoundingClientRect();
  menu.style.top = `${scrollY + bottom + 4}px`;
  menu.style.left = `${scrollX + Math.max(MARGIN, right - WIDTH)}px`;
}

function moveFocus(event: KeyboardEvent, menu: HTMLElement): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  if (!menu.matches(":popover-open")) (menu.previousElementSibling as HTMLElement).click();
  const stops = [...menu.querySelectorAll<HTMLElement>("button, input")];
  const at = stops.indexOf(event.target as HTMLElement);
  stops.at(at < 0 ? Math.min(step, 0) : (at + step) % stops.length)?.focus();
}

interface Menu {
  readonly id: string;
  readonly label: string;
  readonly content: unknown;
  /** Called just before it opens. */
  opening?(): void;
}

export function menu({ id, label, content, opening }: Menu): TemplateResult {
  const keys = (event: KeyboardEvent) => moveFocus(event, document.getElementById(id) as HTMLElement);
  const toggled = (event: ToggleEvent) => {
    if (event.newState !== "open") return;
    opening?.();
    place(event);
  };
  const reveal = ({ currentTarget, newState }: ToggleEvent) =>
    newState === "open" && (currentTarget as Element).scrollIntoView({ block: "nearest" });
  return html`<button type="button" popovertarget=${id} @keydown=${keys}><span>${label}</span>${icon("open")}</button>
    <div id=${id} class="menu" popover role="group" aria-label=${label} @beforetoggle=${toggled} @toggle=${reveal}
      @keydown=${keys}>${content}</div>`;
}
