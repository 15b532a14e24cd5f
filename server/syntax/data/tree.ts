// The parsed form of a data file, or of a Markdown file's front matter. Each source is parsed once.
import type { ChangeSet } from '../../text/changes.ts';
import { OutOfTime } from '../../text/deadline.ts';
import type { Span } from '../../text/lines.ts';
import { isFileKind } from '../language.ts';
import type { Analysis, Source } from '../source.ts';
import { parseJson } from './json.ts';
import { TooDeep, type DataFormat, type Parsed } from './node.ts';
import { timeLimit, worthRetrying } from '../time-limit.ts';
import { parseToml } from './toml.ts';
import { parseXml } from './xml.ts';
import { updateYaml } from './yaml-update.ts';
import { parseYaml } from './yaml.ts';

export interface DataTree extends Parsed {
  readonly format: DataFormat;
  /** What was parsed. The offsets of nodes and problems refer to this. */
  readonly text: string;
  /** Where `text` starts in the source. */
  readonly offset: number;
  /** Front matter with its fences. It is empty when the Markdown file has none. */
  readonly fenced?: Span;
  /** JSON in which comments and trailing commas are errors. */
  readonly strict?: boolean;
}

const parsers = { json: parseJson, yaml: parseYaml, toml: parseToml, xml: parseXml };

/** On longer YAML or TOML, the parser would fill the memory before its time ran out. */
const MAX_YAML_OR_TOML = 8_000_000;

export function parseData(format: DataFormat, text: string): Parsed {
  return guarded(format, text, () => parsers[format](text));
}

function guarded(format: DataFormat, text: string, parse: () => Parsed): Parsed {
  const slow: Parsed = { roots: [], problems: [], fault: 'too-slow', failedLength: text.length };
  if ((format === 'yaml' || format === 'toml') && text.length > MAX_YAML_OR_TOML) return slow;
  try {
    return timeLimit()(text.length, parse);
  } catch (error) {
    if (error instanceof OutOfTime) return slow;
    // The libraries recurse, so very deep input can exhaust the stack before a node is counted.
    if (error instanceof TooDeep || error instanceof RangeError)
      return { roots: [], problems: [], fault: 'too-deep' };
    throw error;
  }
}

const rehearsals = new WeakMap<DataTree, { text: string; parsed: Parsed }>();

/** Parses what a tree's text is about to become, and keeps that for the source that will hold it. */
export function rehearse(tree: DataTree, text: string): Parsed {
  const parsed = parseData(tree.format, text);
  rehearsals.set(tree, { text, parsed });
  return parsed;
}

function parseAfter(
  earlier: DataTree | undefined,
  format: DataFormat,
  text: string,
  changes?: ChangeSet,
): Parsed {
  if (earlier?.format !== format) return parseData(format, text);
  if (earlier.text === text) return earlier;
  const rehearsal = rehearsals.get(earlier);
  if (rehearsal?.text === text) return rehearsal.parsed;
  if (earlier.failedLength !== undefined && !worthRetrying(earlier.failedLength, text)) return earlier;
  if (format !== 'yaml' || !changes?.length) return parseData(format, text);
  return guarded(format, text, () => updateYaml(earlier, earlier.text, text, changes) ?? parseYaml(text));
}

function readFrontMatter(markdown: string, earlier?: DataTree): DataTree {
  const open = /^(---|\+\+\+)[ \t]*\n/.exec(markdown);
  const closer = open?.[1] === '---' ? /^---[ \t]*$/gm : /^\+\+\+[ \t]*$/gm;
  closer.lastIndex = open?.[0].length ?? 0;
  const close = open && closer.exec(markdown);
  if (!close) return { ...parseYaml(''), format: 'yaml', text: '', offset: 0, fenced: { from: 0, to: 0 } };
  const format = open[1] === '---' ? 'yaml' : 'toml';
  const offset = open[0].length;
  const text = markdown.slice(offset, close.index);
  return {
    ...parseAfter(earlier, format, text),
    format,
    text,
    offset,
    fenced: { from: 0, to: closer.lastIndex },
  };
}

function read(source: Source, earlier?: DataTree, changes?: ChangeSet): DataTree {
  const { text, language } = source;
  if (language.format === 'markdown') return readFrontMatter(text, earlier);
  const format = language.format as DataFormat;
  const parsed = parseAfter(earlier, format, text, changes);
  // A file shows its dialect before an edit, so that the edit cannot excuse its own comments.
  const shown = earlier?.text.trim() ? earlier : parsed;
  const strict = isFileKind(source, 'strict') || (!isFileKind(source, 'commented') && !shown.extras?.length);
  return { ...parsed, format, text, offset: 0, strict };
}

const analysis: Analysis<DataTree> = { compute: read, update: read };

export function dataTree(source: Source): DataTree {
  return source.get(analysis);
}
