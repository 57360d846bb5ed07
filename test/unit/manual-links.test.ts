import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { manualPages, nodesOf, withDescendants, type MarkdownNode } from '../support/markdown.ts';
import { root } from '../support/paths.ts';

const pages = new Map<string, MarkdownNode[]>();
for (const page of [...manualPages, 'README.md', 'CHANGELOG.md']) pages.set(page, await nodesOf(page));

/** As GitHub makes it of a heading. */
function anchorOf(heading: MarkdownNode): string {
  const text = withDescendants(heading).map(({ value = '' }) => value);
  return text
    .join('')
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

function linksOf(page: string) {
  const urls = pages.get(page).flatMap(({ url }) => (url === undefined || URL.canParse(url) ? [] : [url]));
  return urls.map((url) => {
    const [path, anchor] = decodeURI(url).split('#');
    return { url, target: path === '' ? page : join(dirname(page), path), anchor };
  });
}

const hasAnchor = (page: string, anchor: string) =>
  pages.get(page)?.some((node) => node.type === 'heading' && anchorOf(node) === anchor);

it.each([...pages.keys()])('every link of %s leads to a file, and to a heading that it has', (page) => {
  const broken = linksOf(page).filter(({ target, anchor }) =>
    anchor === undefined ? !existsSync(join(root, target)) : !hasAnchor(target, anchor),
  );
  expect(broken.map(({ url }) => url)).toEqual([]);
});

it("the manual's first page lists every other page", () => {
  const listed = linksOf('docs/README.md').map(({ target }) => target);
  expect(manualPages.filter((page) => !listed.includes(page))).toEqual(['docs/README.md']);
});
