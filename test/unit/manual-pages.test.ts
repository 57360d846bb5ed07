import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { serveManual } from '../../electron/main/manual/pages.ts';
import { textFile } from '../support/fixtures.ts';
import { scratch } from '../support/paths.ts';

const beside = scratch();
const docs = join(beside, 'docs');
mkdirSync(join(docs, 'guides'), { recursive: true });
textFile('outside.md', '# Outside', beside);
textFile('README.md', '# Start\n## The `.deb`, and σ\n[Sources](../outside.md) [Rings](guides/rings.md#fit)', docs);
textFile('guides/rings.md', '# Rings\n[Back](../README.md) Fit the rings.', docs);

const get = (path: string) => serveManual(docs, `app://manual/${path}`);
const html = async (path: string) => (await get(path)).text();

it("gives headings GitHub's anchors, and keeps only the links that lead somewhere in the manual", async () => {
  expect(await html('README.md')).toContain('<h2 id="the-deb-and-σ">');
  expect(await html('README.md')).toContain('<p>Sources <a href="guides/rings.md#fit">Rings</a>');
  expect(await html('guides/rings.md')).toContain('<a href="../README.md">Back</a>');
});

it('serves nothing from outside its folder', async () => {
  for (const path of ['../outside.md', '%2e%2e/outside.md', '..%2foutside.md'])
    expect((await get(path)).status).toBe(404);
});

it('finds the pages with all of the words, which stay text', async () => {
  expect((await html('search?words=FIT+back')).match(/<li>.*?<\/a>/g)).toEqual([
    '<li><a href="/guides/rings.md">Rings</a>',
  ]);
  expect(await html('search?words="<b>')).not.toContain('<b>');
});
