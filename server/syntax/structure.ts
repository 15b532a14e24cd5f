// What a document is made of, whatever its format.
import { ordered } from '../text/changes.ts';
import type { Span } from '../text/lines.ts';
import { codeStructure } from './code/structure.ts';
import { conflictItems } from './conflicts/items.ts';
import { dataStructure } from './data/structure.ts';
import { dataTree } from './data/tree.ts';
import { delimitedStructure, whyNoTable } from './delimited/table.ts';
import { mayEmbed } from './embedded/regions.ts';
import { withRegions } from './embedded/structure.ts';
import type { Item, Problem, Structure } from './items.ts';
import { isUnparsed } from './markdown/blocks.ts';
import { markdownStructure } from './markdown/structure.ts';
import { isUnderlined } from './prose.ts';
import type { ParseFailure, Source } from './source.ts';

const none: Structure = { outline: () => [], enclosing: () => undefined, problems: () => [] };

function structureOf(source: Source): Structure {
  const own = ownStructureOf(source);
  // All that Markdown embeds is examples, which have no symbols.
  const hasScripts = mayEmbed(source) && source.language.format !== 'markdown';
  return hasScripts ? withRegions(own, { outline, enclosing, problems }) : own;
}

function ownStructureOf(source: Source): Structure {
  const { format } = source.language;
  if (format === 'text') return isUnderlined(source) ? markdownStructure : none;
  if (format === 'code') return codeStructure;
  if (format === 'csv') return delimitedStructure;
  return format === 'markdown' ? markdownStructure : dataStructure;
}

const FAILURES: Record<ParseFailure | 'too-deep', string> = {
  'too-large': 'The file is too large to parse',
  'too-slow': 'The file takes too long to parse',
  'too-deep': 'The file is nested too deeply to parse',
  'out-of-memory': 'The parser ran out of memory on this file',
  crashed: 'The parser failed on this file',
};

/** Why a file has no structure although its language has, as a clause that starts a sentence. It parses the file. */
export function whyUnparsed(source: Source): string | undefined {
  const { format } = source.language;
  if (format === 'text') return undefined;
  if (format === 'csv') return whyNoTable(source);
  if (format === 'markdown') return isUnparsed(source) ? FAILURES['too-slow'] : undefined;
  const failure = format === 'code' ? source.parseFailure : dataTree(source).fault;
  return typeof failure === 'string' ? FAILURES[failure] : undefined;
}

export function outline(source: Source): readonly Item[] {
  const items = structureOf(source).outline(source);
  const conflicts = conflictItems(source);
  return conflicts.length > 0 ? ordered([...items, ...conflicts]) : items;
}

export const enclosing = (source: Source, span: Span): string | undefined =>
  structureOf(source).enclosing(source, span);
export const problems = (source: Source): readonly Problem[] => structureOf(source).problems(source);
