/** The colours are those of the window. */
export const manualStyle = `
:root {
  color-scheme: light dark;
  --surface: light-dark(#ffffff, #1a1f28);
  --sunken: light-dark(#f2f4f7, #14181f);
  --line: light-dark(#d9dee5, #2e3643);
  --text: light-dark(#1b222c, #e6eaf0);
  --accent: light-dark(#0b64c0, #62b0ff);
  scroll-padding-top: 60px;
}
body { margin: 0; background: var(--surface); color: var(--text); font: 15px/1.6 system-ui, sans-serif; }
nav {
  position: sticky; top: 0; z-index: 1; display: flex; align-items: center; justify-content: space-between;
  padding: 8px 24px; border-bottom: 1px solid var(--line); background: var(--sunken);
}
nav a { font-weight: 600; }
input {
  width: 220px; padding: 4px 8px; border: 1px solid GrayText; border-radius: 6px;
  background: var(--surface); color: inherit; font: inherit;
}
main { max-width: 860px; margin: 0 auto; padding: 8px 24px 64px; }
h1, h2, h3 { margin: 1.4em 0 0.5em; line-height: 1.25; }
h1 { margin-top: 0.8em; }
h2 { padding-bottom: 0.25em; border-bottom: 1px solid var(--line); }
a { color: var(--accent); }
img { max-width: 100%; border: 1px solid var(--line); border-radius: 6px; box-sizing: border-box; }
code, pre { border-radius: 6px; background: var(--sunken); font: 0.9em/1.5 monospace, monospace; }
code { display: inline-block; padding: 0.1em 0.3em; }
pre { padding: 12px; overflow-x: auto; }
pre code { padding: 0; font-size: 1em; }
table { display: block; overflow-x: auto; border-collapse: collapse; margin: 1em 0; }
th, td { padding: 6px 10px; border: 1px solid var(--line); vertical-align: top; }
th { background: var(--sunken); }
th:not([align]) { text-align: left; }
blockquote { margin: 1em 0; padding-left: 1em; border-left: 3px solid var(--line); }
`;
