import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parsers } from 'prettier/plugins/markdown';
import { root } from './paths.ts';

export interface MarkdownNode {
  type: string;
  value?: string;
  url?: string;
  lang?: string;
  children?: MarkdownNode[];
}

/** Every page under docs/, by its path from the project's root. */
export const manualPages = readdirSync(join(root, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => join('docs', name))
  .sort();

export const withDescendants = (node: MarkdownNode): MarkdownNode[] => [
  node,
  ...(node.children ?? []).flatMap(withDescendants),
];

/** A page's nodes, in the order of its text. */
export async function nodesOf(page: string): Promise<MarkdownNode[]> {
  return withDescendants(await parsers.markdown.parse(readFileSync(join(root, page), 'utf8'), undefined));
}
