import { app, protocol, session } from 'electron';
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

/** Must run before the application is ready. */
export function restrictApplication(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true } }]);
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => {
      event.preventDefault();
    });
  });
}

/** No network and no permissions: the page gets its own files and nothing else. */
export function restrictSession(): void {
  const { defaultSession } = session;
  protocol.handle('app', servePage);
  defaultSession.webRequest.onBeforeRequest(({ url }, respond) => {
    respond({ cancel: !url.startsWith(`${origin}/`) });
  });
  defaultSession.setPermissionRequestHandler((_contents, _permission, respond) => {
    respond(false);
  });
  defaultSession.setPermissionCheckHandler(() => false);
  // The spelling checker would download its dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
}
