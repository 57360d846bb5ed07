export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** "a, b and c" */
export const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);
