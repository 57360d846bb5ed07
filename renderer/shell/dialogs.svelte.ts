/** Which of the window's own dialogs is open. */
export const shell = $state<{ dialog?: 'shortcuts' | 'earlier work' }>({});
