/** Makes the field that is being typed in apply its text, unless it is `except`. */
export function finishTyping(except?: EventTarget | null): void {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement && field !== except && field.matches('.typing')) field.blur();
}
