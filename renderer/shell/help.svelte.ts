export const help = $state({ showsShortcuts: false });
