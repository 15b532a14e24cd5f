// What people write in Markdown besides CommonMark's blocks, and what stands in a section without being its text.
// It goes by lines, and an opening line counts only if its closing line is found.
import { lineEnd, lineStart, type Span } from '../../text/lines.ts';

/** A wrapper around Markdown: `<details>`, `<Tab>`, `:::note`, `{% if %}`. Both spans are whole lines. */
export interface Container {
  readonly opener: Span;
  readonly closer: Span;
}

/** Whole lines that define a link, a footnote, an abbreviation or an MDX component. */
export interface Definition extends Span {
  /** As `labelKey` gives it. That of an abbreviation starts with `*`, and that of a component with `<`. */
  readonly label: string;
}

export interface Verbatim extends Span {
  readonly isComment?: boolean;
  /** CommonMark knows it too, and reads no blocks in it. */
  readonly isStandard: boolean;
}

export interface Extensions {
  /** Fenced code, math and comments. Nothing in them is a heading, a table, a task or a link. */
  readonly verbatim: readonly Verbatim[];
  /** In the order of their closers. */
  readonly containers: readonly Container[];
  /** The lines such as `:::note` that nothing closes. */
  readonly unclosed: readonly Span[];
  readonly definitions: readonly Definition[];
  /** Lines that hold nothing but an anchor, as `<a id="x"></a>` does. */
  readonly anchors: readonly Span[];
}

/** The lines worth a look, up to their first mark. */
const MARKED_LINE =
  /^[ \t>]*(?:(?:[-+*]|\d+[.)]) +(?=[`~$]))?(?=```|~~~|\$\$|%%|::|\/\/\/|\*\[|[<{[(\\])|^(?=import |export |.*(?:<\/|\{`|\$\$$|%%$))/gm;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
/** An opening, and for each the pattern of its end. `$1` stands for what the opening captured. */
const VERBATIM: readonly [RegExp, string, 'comment' | 'other'][] = [
  [/^<!--/, '-->', 'comment'],
  [/^\{\s*\/\*/, '\\*/\\s*\\}', 'comment'],
  [/^\{\{-?\s*\/\*/, '\\*/\\s*-?\\}\\}', 'comment'],
  [/^\{#-?(?=\s|$)/, '#\\}', 'comment'],
  [/^%%/, '%%', 'comment'],
  [/^\$\$/, '\\$\\$', 'other'],
  [/^\\\[\s*$/, '\\\\\\]', 'other'],
  [/^\\begin\{([a-z]+)\*?\}/, '\\\\end\\{$1\\*?\\}', 'other'],
  [/^\{%-?\s*(comment|highlight|codeblock)\b/, '\\{%-?\\s*end$1', 'other'],
  [/^\{\{<\s*(highlight)\b/, '\\{\\{<\\s*/\\s*$1', 'other'],
  [/^(:{3,}) *\{?(?:code-block|code-cell|math|mermaid)\b/, '^[ \\t]*$1[ \\t]*$', 'other'],
  [/^<(pre|script|style|textarea)\b/, '</$1>', 'other'],
];
/** What opens after other text on its line, with the pattern of its end: math, a comment, and a template literal of MDX. */
const OPENED_LATE: readonly [RegExp, string][] = [
  [/^(?!.*\$\$.*\$\$).*\$\$$/, '^[ \\t>]*\\$\\$'],
  [/^(?!.*%%.*%%).*%%$/, '^[ \\t>]*%%'],
  [/^[^`]*\{`[^`]*$/, '`\\s*\\}'],
  [/^export const [^`]*`[^`]*$/, '`;?$'],
];
/** The fences of a container. With nothing after it, one closes: `:::`, Nuxt's `::`, and PyMdown's `///`. */
const CONTAINER_FENCE = /^(:::|::|\/\/\/)[:/]*\s*(\S?)/;
/** It ends one branch of an `if`, and starts the next. */
const ELSE = /^(?:\{%-?\s*|\{\{\s*|\{:)(?:else|elif|elsif)\b/;
/** Tags of HTML, JSX, Hugo, Liquid, Markdoc, Handlebars and Svelte. Each way captures its slash or `end`, and then its name. */
const TAG =
  /\{\{[<%]\s*(\/?)\s*([\w/-]+)[^}]*\}\}|\{%-?\s*(end|\/|)([\w-]+)|\{\{?(?:#|(?=\/))(\/?)(if|each|unless|with|await)\b|<(\/?)([A-Za-z][\w.-]*|(?=>))(?=[\s>]|$)/g;
/** `<!-- toc:start -->` and `<!-- END toc -->` fence off what a tool writes. */
const MARKER =
  /^<!--\s*(?:(start|begin|end|stop)[\s:_-]+([\w-]+)|([\w-]+?)[\s:_-]+(start|begin|end|stop)\b)/i;
const REGION = /^<!--\s*#(end)?region\b/;
const ABBREVIATION = /^(\*)\[([^\]]+)\]:/;
/** A statement of MDX, to the first name that it declares. */
const STATEMENT =
  /^(?:import (?:\{\s*|\* as )?(\w+)(?=.* from ['"])|export (?:const (?=\w+ =)|function (?=\w+\())(\w+))/;
const STATEMENT_REST = /(?:\n(?!import |export |#)[ \t]*\S.*)*/y;
const DEFINITION = /^\[((?:[^[\]\\\n]|\\.){1,999})\]:(?:[ \t]*(?:<[^<>]*>|\S+)(?:[ \t]+["'(].*)?)?\s*$/;
const FOOTNOTE = /^\[(\^[^\]\s]+)\]:/;
const DEFINITION_REST = /(?:(?<=:[ \t]*)\n[ \t]*\S+)?(?:\n[ \t]+["'(].*)?/y;
const FOOTNOTE_REST = /(?:\n(?![#[<>:{]|[-+*] |```|~~~)[ \t]*\S.*|(?:\n[ \t]*(?=\n))+\n(?: {4}|\t).*)*/y;
const ANCHOR =
  /^(?:(?:<(a|span|div)\s[^<>]*\b(?:id|name)=[^<>]*(?:\/>|>\s*<\/\1>)\s*)+|<a\s+(?:id|name)=[^<>]*>|\([\w:.-]+\)=|(?:\[\](?:\(\))?)?\{:? ?#[\w:.-]+ ?\})\s*$/;
/** Longer lines are data, and would make the patterns slow. */
const LONGEST_LINE = 5000;
const LONGEST_TAG = 2000;

/** Labels match in any letter case and spacing. */
export function labelKey(label: string): string {
  return label.trim().replace(/\s+/g, ' ').toLowerCase();
}

/** `start` is where the text after any front matter starts. */
export function readExtensions(text: string, start = 0): Extensions {
  const reader = new ExtensionReader(text);
  const marked = new RegExp(MARKED_LINE);
  marked.lastIndex = start;
  for (let hit = marked.exec(text); hit; hit = marked.exec(text))
    marked.lastIndex = reader.read(hit.index, hit.index + hit[0].length);
  return reader;
}

class ExtensionReader implements Extensions {
  readonly verbatim: Verbatim[] = [];
  readonly containers: Container[] = [];
  readonly definitions: Definition[] = [];
  readonly anchors: Span[] = [];
  /** The openers that await a closer, by name. */
  private readonly open = new Map<string, Span[]>();
  /** Ends that the rest of the text is known to lack. */
  private readonly missing = new Set<string>();

  constructor(private readonly text: string) {}

  get unclosed(): Span[] {
    return this.open.get(':::') ?? [];
  }

  /** Reads the line at `from`, whose first mark is at `at`. Gives the start of the next line to look at. */
  read(from: number, at: number): number {
    const end = lineEnd(this.text, at);
    const line = this.text.slice(at, Math.min(end, at + LONGEST_LINE));
    const own = this.through(from, end);
    this.readMarker(line, own);
    const whole =
      this.readFence(line, own, at) ?? this.readVerbatim(line, own, at) ?? this.readOpenedLate(line, own);
    if (whole !== undefined) return whole;
    const defined = at - from < 4 ? this.readDefinition(line, own, end) : undefined;
    if (defined !== undefined) return defined;
    const fence = CONTAINER_FENCE.exec(line);
    if (ANCHOR.test(line)) this.anchors.push(own);
    else if (fence) this.pair(fence[1]!, fence[2] === '', own);
    else if (ELSE.test(line)) this.readElse(own);
    else this.readTags(line, at);
    return end + 1;
  }

  /** Whole lines, to the end of the one that holds `last`. */
  private through(from: number, last: number): Span {
    return { from, to: Math.min(this.text.length, lineEnd(this.text, last) + 1) };
  }

  private endOf(pattern: string, from: number): number | undefined {
    if (this.missing.has(pattern)) return undefined;
    const regex = new RegExp(pattern, 'gm');
    regex.lastIndex = from;
    if (regex.test(this.text)) return regex.lastIndex;
    this.missing.add(pattern);
    return undefined;
  }

  private readFence(line: string, own: Span, at: number): number | undefined {
    const fence = FENCE.exec(line)?.[0];
    if (!fence) return undefined;
    const closing = `^[ \\t>]{0,${at - own.from + 3}}${fence[0]}{${fence.length},}[ \\t]*$`;
    const end = this.endOf(closing, own.to);
    if (end === undefined) return undefined;
    this.verbatim.push({ ...this.through(own.from, end), isStandard: true });
    return lineEnd(this.text, end) + 1;
  }

  private readVerbatim(line: string, own: Span, at: number): number | undefined {
    for (const [opening, ending, kind] of VERBATIM) {
      const hit = opening.exec(line);
      const end = hit ? this.endOf(ending.replace('$1', hit[1] ?? ''), at + hit[0].length) : undefined;
      if (end === undefined) continue;
      if (line[0] !== '<' && this.isFalseOpening(own, at, end)) return undefined;
      this.verbatim.push({
        ...this.through(own.from, end),
        isComment: kind === 'comment',
        isStandard: line[0] === '<',
      });
      return lineEnd(this.text, end) + 1;
    }
    return undefined;
  }

  private readOpenedLate(line: string, own: Span): number | undefined {
    const ending = OPENED_LATE.find(([opening]) => opening.test(line))?.[1];
    const end = ending === undefined ? undefined : this.endOf(ending, own.to);
    // A price of `$$` opens nothing. Math that starts in a paragraph ends in it.
    if (end === undefined || (!line.includes('`') && /\n[ \t]*\n/.test(this.text.slice(own.from, end))))
      return undefined;
    this.readTags(line, own.to - line.length - 1);
    this.verbatim.push({ ...this.through(own.to, end), isStandard: false });
    return lineEnd(this.text, end) + 1;
  }

  private readElse(own: Span): void {
    if (!this.open.get('{if')?.length) return;
    this.pair('{if', true, own);
    this.pair('{if', false, own);
  }

  /** `%%time` in indented code, or `$$ is the shell's id`, opens nothing, and must not hide the headings below it. */
  private isFalseOpening(own: Span, at: number, end: number): boolean {
    const inside = this.text.slice(at, end);
    if (!/\n[ \t]*\n/.test(inside)) return false;
    const isCode = /^(?: {4}|\t)/.test(this.text.slice(own.from, at)) && /\n\S/.test(inside);
    const endsMidLine = /^[ \t]*\w/.test(this.text.slice(end, end + 80));
    return isCode || (/^(?:\$\$|%%)/.test(inside) && (endsMidLine || /^\$\$ *\w+ \w+ /.test(inside)));
  }

  private readDefinition(line: string, own: Span, end: number): number | undefined {
    const footnote = FOOTNOTE.exec(line);
    const statement = this.text.startsWith(line, own.from) ? STATEMENT.exec(line) : null;
    const parts = (footnote ?? statement ?? ABBREVIATION.exec(line) ?? DEFINITION.exec(line))?.slice(1);
    if (!parts) return undefined;
    const label = (statement ? '<' : '') + parts.join('');
    const usualRest = statement ? STATEMENT_REST : DEFINITION_REST;
    const rest = footnote ? FOOTNOTE_REST : usualRest;
    rest.lastIndex = end;
    const last = end + rest.exec(this.text)![0].length;
    this.definitions.push({ ...this.through(own.from, last), label: labelKey(label) });
    return last + 1;
  }

  private readMarker(line: string, own: Span): void {
    const [, first, name = '', otherName = '', last] = MARKER.exec(line) ?? [];
    const word = first ?? last;
    const region = REGION.exec(line);
    if (region) this.pair('<!--#region', region[1] !== undefined, own);
    if (word) this.pair(`<!--${name}${otherName}`.toLowerCase(), /^(?:end|stop)$/i.test(word), own);
  }

  private readTags(line: string, at: number): void {
    const outsideCode = line.replace(/(`+).*?\1/g, (span) => ' '.repeat(span.length));
    for (const hit of outsideCode.matchAll(TAG)) {
      const [slash, name] = hit.slice(1).filter((group) => group !== undefined);
      const from = at + hit.index;
      const tag = this.text.slice(from, from + LONGEST_TAG);
      const length = (tag[0] === '<' ? /(?<!=)>/ : /[%>]\}|(?<=^\{\{?[#/][^}]*)\}/).exec(tag)?.index ?? 0;
      // HTML's names have no letter case, and those of JSX do.
      const key = tag[0] + (/[a-z]/.test(name!) ? name! : name!.toLowerCase());
      if (tag[length - 1] !== '/' || hit[0] === '</')
        this.pair(key, slash !== '', this.through(lineStart(this.text, from), from + length));
    }
  }

  private pair(name: string, closes: boolean, lines: Span): void {
    const waiting = this.open.get(name) ?? [];
    this.open.set(name, waiting);
    if (!closes) return void waiting.push(lines);
    const opener = waiting.pop();
    if (opener && opener.to <= lines.from) this.containers.push({ opener, closer: lines });
  }
}
