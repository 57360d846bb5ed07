import { app, protocol, session, type Session } from 'electron';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';

const origin = 'app://fiducial';
export const pageUrl = `${origin}/index.html`;
const pageFolder = join(import.meta.dirname, '../renderer');

const contentSecurityPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const mediaTypes: Partial<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** The page has a scheme of its own, because a `file:` page could read any file. */
async function servePage(request: Request): Promise<Response> {
  // Parsing resolves every `..`, and nothing is decoded afterwards, so the path stays inside the folder.
  const { pathname } = new URL(request.url);
  const type = mediaTypes[extname(pathname)];
  const body = type && (await readFile(join(pageFolder, pathname)).catch(() => undefined));
  if (!body) return new Response(null, { status: 404 });
  return new Response(body, { headers: { 'Content-Type': type, 'Content-Security-Policy': contentSecurityPolicy } });
}

/** The sessions whose pages may lead to one another, with the origin of those pages. */
const linkedOrigins = new Map<Session, string>();

/** Must run before the application is ready. */
export function restrictApplication(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true } }]);
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => {
      const linked = linkedOrigins.get(contents.session);
      if (!linked || !event.url.startsWith(`${linked}/`)) event.preventDefault();
    });
  });
}

/** No network and no permissions: a page gets what `serve` gives it and nothing else. */
export function confine(
  confined: Session,
  ownOrigin: string,
  serve: (request: Request) => Promise<Response>,
  { followsLinks = false } = {},
): void {
  if (followsLinks) linkedOrigins.set(confined, ownOrigin);
  confined.protocol.handle('app', serve);
  confined.webRequest.onBeforeRequest(({ url }, respond) => {
    respond({ cancel: !url.startsWith(`${ownOrigin}/`) });
  });
  confined.setPermissionRequestHandler((_contents, _permission, respond) => {
    respond(false);
  });
  confined.setPermissionCheckHandler(() => false);
  // The spelling checker would download its dictionaries.
  confined.setSpellCheckerEnabled(false);
  confined.setSpellCheckerLanguages([]);
}

export const restrictSession = (): void => confine(session.defaultSession, origin, servePage);
