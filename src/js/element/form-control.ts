// What makes the element one of its form's controls, as an <input> is.

import { LitElement } from "lit";

const NOT_TYPED_IN = ["button", "checkbox", "file", "radio"];

export class FormControl extends LitElement {
  static formAssociated = true;

  readonly #internals = this.attachInternals();

  constructor() {
    super();
    this.addEventListener("keydown", (event) => this.#submitOnEnter(event));
  }

  get form(): HTMLFormElement | null {
    return this.#internals.form;
  }

  get name(): string {
    return this.getAttribute("name") ?? "";
  }

  set name(name: string) {
    this.setAttribute("name", name);
  }

  get disabled(): boolean {
    return this.hasAttribute("disabled");
  }

  set disabled(disabled: boolean) {
    this.toggleAttribute("disabled", Boolean(disabled));
  }

  get validity(): ValidityState {
    return this.#internals.validity;
  }

  get validationMessage(): string {
    return this.#internals.validationMessage;
  }

  checkValidity(): boolean {
    return this.#internals.checkValidity();
  }

  reportValidity(): boolean {
    return this.#internals.reportValidity();
  }

  formDisabledCallback(): void {
    this.requestUpdate();
  }

  /** `state` comes back to `formStateRestoreCallback` when the browser returns to the page. */
  protected setFormValue(value: string | null, state: string | null): void {
    this.#internals.setFormValue(value, state);
  }

  /** A message blocks the form, and the browser shows it at `anchor`. */
  protected setObjection(message: string | undefined, anchor?: HTMLElement): void {
    this.#internals.setValidity({ customError: message !== undefined }, message, anchor);
  }

  #submitOnEnter(event: KeyboardEvent): void {
    const [field] = event.composedPath();
    const isTyping = field instanceof HTMLInputElement && !NOT_TYPED_IN.includes(field.type) && event.target === this;
    if (event.key !== "Enter" || event.isComposing || event.defaultPrevented || !isTyping || !this.form) return;
    const submitter = [...this.form.elements].find((control) => (control as HTMLButtonElement).type === "submit");
    if (submitter) (submitter as HTMLButtonElement).click();
    else this.form.requestSubmit();
  }
}
