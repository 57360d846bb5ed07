// Turns the files of docs/ into pages that need no script and no network.
import { Marked } from 'marked';
import { gfmHeadingId } from 'marked-gfm-heading-id';
import { readdir, readFile } from 'node:fs/promises';
import { extname, join, posix } from 'node:path';
import { manualStyle } from './style.ts';

export const manualOrigin = 'app://manual';
export const firstPage = `${manualOrigin}/README.md`;

const contentSecurityPolicy =
  "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const mediaTypes: Partial<Record<string, string>> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.svg': 'image/svg+xml',
};

const escaped = (text: string): string => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function respond(body: string | Uint8Array<ArrayBuffer>, type: string, status = 200): Response {
  const headers = { 'Content-Type': type, 'Content-Security-Policy': contentSecurityPolicy };
  return new Response(body, { status, headers });
}

function page(title: string, content: string, { status = 200, sought = '' } = {}): Response {
  const field = `type="search" name="words" aria-label="Search the manual" placeholder="Search the manual"`;
  const html = `<!doctype html><html lang="en"><title>${escaped(title)} - Fiducial</title>
    <link rel="stylesheet" href="/style">
    <nav><a href="${firstPage}">Contents</a><form action="/search"><input ${field} value="${escaped(sought)}"></form></nav>
    <main>${content}</main></html>`;
  return respond(html, 'text/html; charset=utf-8', status);
}

const titleOf = (markdown: string): string => /^# (.+)/m.exec(markdown)?.[1]?.replaceAll('`', '') ?? 'Manual';

/** Headings get the anchors that GitHub gives them. A link to the sources, which a package lacks, is left as its text. */
function htmlOf(markdown: string, path: string): string {
  const marked = new Marked(gfmHeadingId(), {
    renderer: {
      link({ href, tokens }) {
        const leavesDocs = !URL.canParse(href) && posix.join(`.${posix.dirname(path)}`, href).startsWith('..');
        return leavesDocs && this.parser.parseInline(tokens);
      },
    },
  });
  return marked.parse(markdown, { async: false });
}

/** The pages that hold all of the words, those that hold them most often first. */
async function search(folder: string, sought: string): Promise<Response> {
  const words = sought.toLowerCase().match(/\S+/g) ?? [];
  const names = (await readdir(folder, { recursive: true }).catch(() => [])).filter((name) => name.endsWith('.md'));
  const found: { link: string; count: number }[] = [];
  for (const name of names.sort()) {
    const markdown = await readFile(join(folder, name), 'utf8');
    const count = Math.min(...words.map((word) => markdown.toLowerCase().split(word).length - 1));
    if (count > 0) found.push({ count, link: `<li><a href="/${encodeURI(name)}">${escaped(titleOf(markdown))}</a>` });
  }
  const links = found.sort((a, b) => b.count - a.count || 0).map(({ link }) => link);
  const list = links.length > 0 ? `<ul>${links.join('')}</ul>` : '<p>No page has all of these words.</p>';
  return page('Search', `<h1>Pages with “${escaped(sought)}”</h1>${list}`, { sought });
}

export async function serveManual(folder: string, url: string): Promise<Response> {
  // The parsed path has no `..` left and is not decoded, so it cannot lead out of the folder.
  const { pathname: path, searchParams } = new URL(url);
  if (path === '/style') return respond(manualStyle, 'text/css');
  if (path === '/search') return search(folder, searchParams.get('words') ?? '');
  const bytes = await readFile(join(folder, path)).catch(() => undefined);
  if (!bytes) {
    const content = `<h1>No such page</h1><p>The manual in ${escaped(folder)} has no ${escaped(path.slice(1))}.</p>`;
    return page('No such page', content, { status: 404 });
  }
  const type = mediaTypes[extname(path)];
  if (type) return respond(bytes, type);
  const text = bytes.toString();
  return extname(path) === '.md' ? page(titleOf(text), htmlOf(text, path)) : page(path, `<pre>${escaped(text)}</pre>`);
}
