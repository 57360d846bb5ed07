export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** "a, b and c" */
// The first use of a locale takes a noticeable part of a short command, which mostly has nothing to list.
export const listed = (items: string[]): string =>
  items.length < 2 ? items.join() : new Intl.ListFormat('en-GB').format(items);
