// The parsed form of a data file, or of a Markdown file's front matter. Each source is parsed once.
import { applyChanges, type ChangeSet } from '../../text/changes.ts';
import { OutOfTime } from '../../text/deadline.ts';
import { limits } from '../../text/limits.ts';
import type { Span } from '../../text/lines.ts';
import { frontMatterInjection } from '../injection-rules.ts';
import { isFileKind } from '../language.ts';
import type { Analysis, Source } from '../source.ts';
import { formatSyntax } from './formats.ts';
import { descendants, TooDeep, type DataFormat, type Parsed } from './node.ts';
import { timeLimit, worthRetrying } from '../time-limit.ts';
import { finished, mayWait, waitFor } from '../yielding.ts';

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
  /** A new top-level name with dots is one key, as in VS Code's settings. */
  readonly dotted?: boolean;
  /** The paths of the maps that never nest, as Kubernetes' labels do not. */
  readonly flatMaps?: RegExp;
}

type ParseElsewhere = (format: DataFormat, text: string) => Promise<Parsed>;

let parseElsewhere: ParseElsewhere | undefined;

/** Sets how long texts are parsed off this thread, which only the program around this folder can arrange. */
export function parseLongDataWith(parse: ParseElsewhere): void {
  parseElsewhere = parse;
}

export function parseData(format: DataFormat, text: string): Parsed {
  const syntax = formatSyntax[format];
  if (text.length > (syntax.maxLength ?? Infinity)) return unparsed('too-large', text);
  if (parseElsewhere && text.length > syntax.quickLength) {
    const known = finished<Parsed>(syntax, text);
    if (known) return known.value;
    if (mayWait()) waitFor(syntax, text, () => parseElsewhere!(format, text));
  }
  const parsed = withinLimits(text, () => syntax.parse(text));
  // Every value takes a character at least, so a short text need not be counted.
  const tooMany = text.length > limits.dataValues && descendants(parsed.roots).length > limits.dataValues;
  return tooMany ? unparsed('too-large', text) : parsed;
}

export function unparsed(fault: 'too-slow' | 'too-large', text: string): Parsed {
  return { roots: [], problems: [], fault, failedLength: text.length };
}

function withinLimits<T>(text: string, parse: () => T): T | Parsed {
  try {
    return timeLimit()(text.length, parse);
  } catch (error) {
    if (error instanceof OutOfTime) return unparsed('too-slow', text);
    // The libraries recurse, so very deep input can exhaust the stack before a node is counted.
    if (error instanceof TooDeep || error instanceof RangeError)
      return { roots: [], problems: [], fault: 'too-deep' };
    throw error;
  }
}

const parsedAhead = new WeakMap<DataTree, { text: string; parsed?: Parsed }>();

/** Parses the text that some changes would give, and caches the result so that the edited source need not. */
export function parseAhead(tree: DataTree, changes: ChangeSet): { text: string; parsed: Parsed } {
  // A long parse starts its caller again, which then finds the text made.
  const text = applyChanges(tree.text, changes, parsedAhead.get(tree)?.text);
  parsedAhead.set(tree, { text });
  const ahead = { text, parsed: parseData(tree.format, text) };
  parsedAhead.set(tree, ahead);
  return ahead;
}

function parseAfter(
  earlier: DataTree | undefined,
  format: DataFormat,
  text: string,
  changes?: ChangeSet,
): Parsed {
  if (earlier?.format !== format) return parseData(format, text);
  if (earlier.text === text) return earlier;
  const ahead = parsedAhead.get(earlier);
  if (ahead?.parsed && ahead.text === text) return ahead.parsed;
  if (earlier.failedLength !== undefined && !worthRetrying(earlier.failedLength, text)) return earlier;
  const { update } = formatSyntax[format];
  if (!update || !changes?.length) return parseData(format, text);
  return withinLimits(text, () => update(earlier, earlier.text, text, changes)) ?? parseData(format, text);
}

function readFrontMatter(source: Source, earlier?: DataTree): DataTree {
  const matter = frontMatterInjection(source, source.text);
  if (matter) {
    const format = source.grammars.languageNamed(matter.name)!.format as DataFormat;
    const text = source.text.slice(matter.from, matter.to);
    const fenced = { from: 0, to: matter.end };
    return { ...parseAfter(earlier, format, text), format, text, offset: matter.from, fenced };
  }
  // Setting a key in a file with no front matter creates it as YAML.
  return { ...formatSyntax.yaml.parse(''), format: 'yaml', text: '', offset: 0, fenced: { from: 0, to: 0 } };
}

function read(source: Source, earlier?: DataTree, changes?: ChangeSet): DataTree {
  const { text, language } = source;
  if (language.format === 'markdown') return readFrontMatter(source, earlier);
  const format = language.format as DataFormat;
  const parsed = parseAfter(earlier, format, text, changes);
  // Whether comments are allowed is judged from the text before an edit, or adding one would allow itself.
  const shown = earlier?.text.trim() ? earlier : parsed;
  const strict = isFileKind(source, 'strict') || (!isFileKind(source, 'commented') && !shown.extras?.length);
  const flatMaps = language.flatMaps === undefined ? undefined : new RegExp(language.flatMaps);
  return { ...parsed, format, text, offset: 0, strict, dotted: isFileKind(source, 'dotted'), flatMaps };
}

const analysis: Analysis<DataTree> = { compute: read, update: read };

export function dataTree(source: Source): DataTree {
  return source.get(analysis);
}
