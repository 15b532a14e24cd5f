// Known edits to real files, and the ways in which a model misquotes them.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { tokenize } from '../../server/syntax/tokens.ts';

export interface Input {
  readonly path: string;
  readonly text: string;
}

/**
 * Thirty of stet's own files as they stood in 0.1.0, in lists by folder and language.
 * They never change, so only a change to the matcher can move a test's rates.
 */
export function fixedInputs(): Input[][] {
  return JSON.parse(gunzipSync(readFileSync('test/fixtures/spoil-inputs.json.gz')).toString());
}

const FOLDERS = [
  ['node_modules/eslint/lib', '.js'],
  ['node_modules/zod/src/v4/core', '.ts'],
  ['node_modules/openai/src/lib', '.ts'],
  ['node_modules/yaml/dist', '.js'],
  ['node_modules/ignore', '.md'],
  ['node_modules/picomatch', '.md'],
];

/** Others' files as installed here, one list for each folder. Python's own library counts twice where there is one. */
export function installedInputs(): Input[][] {
  const pythons = ['/usr/lib', '/usr/local/lib']
    .filter(existsSync)
    .flatMap((lib) => readdirSync(lib).map((name) => join(lib, name)))
    .filter((folder) => /python3\.\d+$/.test(folder) && existsSync(join(folder, 'os.py')));
  const list = (folder: string, ending: string, recursive: boolean) =>
    readdirSync(folder, { recursive })
      .map((name) => join(folder, String(name)))
      .filter((path) => path.endsWith(ending) && existsSync(path))
      .filter((path) => statSync(path).size > 3000 && statSync(path).size < 60_000)
      .sort()
      .map((path) => ({ path, text: readFileSync(path, 'utf8').replaceAll('\r\n', '\n') }));
  const python = pythons.slice(0, 1).map((folder) => list(folder, '.py', false));
  return [...FOLDERS.map(([folder, ending]) => list(folder, ending, true)), ...python, ...python].filter(
    (files) => files.length > 0,
  );
}

export interface Line {
  readonly text: string;
  /** Which side of the edit has it. */
  readonly side: 'both' | 'old' | 'new';
  /** It holds only code, or code and one-line strings. */
  readonly code: boolean;
  readonly comment: boolean;
}

const KEYWORD = /^(?:return|if|else|for|while|const|let|case|typeof|new|in|of|await|throw|def|class)$/;
const essence = (text: string) => text.replace(/[\s;,'"]/g, '');

/** Makes known edits to one file: a run of whole lines that stands just once, with one changed, added or removed. */
export function editsOf(source, random) {
  const lines = source.text.split('\n');
  const tokens = lines.map(() => []);
  const spanned = new Set<number>();
  for (const token of tokenize(source.text, source.language)) {
    const [first, last] = source.lines.covering(token);
    tokens[first - 1].push(token);
    if (first < last) for (let line = first; line <= last; line++) spanned.add(line - 1);
  }
  const bare = tokens.map((own) =>
    essence(
      own
        .filter(({ kind }) => kind !== 'comment')
        .map(({ text }) => text)
        .join(''),
    ),
  );
  const code = bare.join('');
  const whole = essence(source.text);
  const once = (text: string, part: string) =>
    part.length > 8 && text.indexOf(part) === text.lastIndexOf(part);

  return () => {
    const first = random.below(lines.length - 1);
    const last = Math.min(lines.length - 2, first + random.below(9));
    const quoted = lines.slice(first, last + 1);
    if (!quoted[0].trim() || !quoted.at(-1).trim() || !once(whole, essence(quoted.join(''))))
      return undefined;
    if (!once(code, bare.slice(first, last + 1).join(''))) return undefined;
    const at = first + random.below(quoted.length);
    const own = tokens[at].filter(({ kind }) => kind !== 'comment' && kind !== 'string');
    const words = own.filter(({ kind, text }) => kind === 'word' && !KEYWORD.test(text));
    if (spanned.has(at) || words.length === 0) return undefined;

    const swap = (token, text: string) => {
      const column = token.from - source.lines.start(at + 1);
      return lines[at].slice(0, column) + text + lines[at].slice(column + token.text.length);
    };
    const line = (i: number, side, text = lines[i]): Line => {
      const comments = tokens[i].filter(({ kind }) => kind === 'comment').length;
      return {
        text,
        side,
        code: !spanned.has(i) && comments === 0,
        comment: !spanned.has(i) && comments > 0 && comments === tokens[i].length,
      };
    };
    const kind = random.pick(
      quoted.length > 2 && at > first && at < last
        ? ['change', 'change', 'add', 'remove']
        : ['change', 'change', 'add'],
    );
    const edited = {
      change: [line(at, 'old'), line(at, 'new', swap(random.pick(words), 'renamed'))],
      add: [line(at, 'new', `${/^\s*/.exec(lines[at])[0]}added(42)`), line(at, 'both')],
      remove: [line(at, 'old')],
    }[kind];
    const all = quoted.flatMap((_, i) => (first + i === at ? edited : [line(first + i, 'both')]));

    const victim = random.pick(own.filter(({ kind, text }) => kind === 'word' || text in OPERATORS));
    const other =
      OPERATORS[victim.text] ??
      (/^\d/.test(victim.text)
        ? `${victim.text}7`
        : random.pick([`${victim.text}s`, `my${victim.text}`, 'value1']));
    return {
      lines: all,
      first: first + 1,
      span: { from: source.lines.start(first + 1), to: source.lines.end(last + 1) },
      /** The quote with one name, number or operator changed, if the file has that nowhere. */
      misquote: [quoted.map((text, i) => (first + i === at ? swap(victim, other) : text)).join('\n')].find(
        (text) => kind !== 'add' && !whole.includes(essence(text)),
      ),
    };
  };
}

const OPERATORS = Object.assign(Object.create(null), {
  '+': '-',
  '-': '+',
  '<': '<=',
  '>': '>=',
  '===': '!==',
  '==': '!=',
  '&&': '||',
  '||': '&&',
  '+=': '-=',
});

export const sideOf = (lines: readonly Line[], side: 'old' | 'new') =>
  lines
    .filter((line) => line.side === side || line.side === 'both')
    .map(({ text }) => text)
    .join('\n');

const each = (change: (line: Line, i: number) => string) => (lines: Line[]) =>
  lines.map((line, i) => ({ ...line, text: change(line, i) }));
/** A new line is left alone, since it is written in the format that it was sent in. */
const inCode = (change: (text: string) => string) =>
  each(({ text, code, side }) => (code && side !== 'new' ? change(text) : text));
const unquoted = (text: string) => !/['"`/]/.test(text);
const depth = ({ text }: Line) => (text.trim() ? /^\s*/.exec(text)[0].length : Infinity);
const outdent = (most: number) => (lines: Line[]) => {
  const by = Math.min(most, ...lines.map(depth));
  return each(({ text }) => text.slice(by))(lines);
};
const addsAfter = (lines: Line[], i: number) =>
  lines.slice(i).find(({ text }) => text.trim())?.side === 'new';
const script = ['javascript', 'typescript'];
const code = [...script, 'python'];

/** Each spoils both sides of an edit alike, as a model that misremembers the file does. */
export const SPOILERS: Record<string, { lines?; text?; languages?: string[] }> = {
  'at the margin': { lines: outdent(Infinity) },
  'too shallow': { lines: outdent(2) },
  'too deep': {
    lines: (lines) =>
      each(({ text }) => text && (lines.some((line) => line.text[0] === '\t') ? '\t' : '    ') + text)(lines),
  },
  'spaces for tabs': {
    lines: each(({ text }) => text.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length))),
  },
  'tabs for spaces': {
    lines: each(({ text }) => text.replace(/^(?: {4})+/, (spaces) => '\t'.repeat(spaces.length / 4))),
    languages: code,
  },
  'wider levels': { lines: each(({ text }) => text.replace(/^ +/, '$&$&')), languages: code },
  'trailing spaces': { lines: each(({ text, side }) => (side === 'both' ? `${text}  ` : text)) },
  // One that stands beside an added line stays: nothing else could say which side of it the line goes.
  'no blank lines': { lines: (lines) => lines.filter(({ text }, i) => text.trim() || addsAfter(lines, i)) },
  'curly quotes': {
    lines: each(({ text }) => text.replace(/"([^"]*)"/g, '“$1”').replace(/'([^']*)'/g, '‘$1’')),
  },
  'no-break spaces': { lines: each(({ text }) => text.replace(/(\S) /, '$1\u00a0')) },
  'escaped quotes': { text: (text) => text.replaceAll('"', '\\"') },
  'escaped as JSON': { text: (text) => JSON.stringify(text).slice(1, -1) },
  'line numbers': {
    text: (text, first) =>
      text
        .split('\n')
        .map((line, i) => `${String(first + i).padStart(6)}${['\t', '→', ' | ', ': '][first % 4]}${line}`)
        .join('\n'),
  },
  'other quotes': {
    lines: inCode((text) =>
      /[\\`/]|"""|'''|'.*"|".*'/.test(text)
        ? text
        : text.replace(/['"]/g, (mark) => (mark === '"' ? "'" : '"')),
    ),
    languages: code,
  },
  'no semicolons': {
    lines: (lines) =>
      lines.some(({ text }) => /^\s*(?:[([`]|for \($)/.test(text))
        ? lines
        : inCode((text) => text.replace(/;$/, ''))(lines),
    languages: script,
  },
  'other spacing': {
    lines: inCode((text) =>
      unquoted(text) ? text.replace(/, (?=\S)/g, ',').replace(/(\w) = (?=\w)/g, '$1=') : text,
    ),
    languages: code,
  },
  unwrapped: {
    lines: (lines) =>
      lines.reduce((joined, line) => {
        const above = joined.at(-1);
        const joins = [above, line].every((own) => own?.code && own.side === 'both' && own.text.trim());
        if (!joins || !(/[(,]$/.test(above.text) || /^\s*\)/.test(line.text))) return [...joined, line];
        const closes = /^\s*\)/.test(line.text) && /,.*,$/.test(above.text);
        return [
          ...joined.slice(0, -1),
          { ...above, text: `${closes ? above.text.slice(0, -1) : above.text} ${line.text.trim()}` },
        ];
      }, []),
    languages: code,
  },
  'no comments': {
    lines: (lines) => lines.filter(({ comment }, i) => !comment || i === 0 || lines[i + 1]?.side !== 'both'),
    languages: code,
  },
  'other comments': {
    lines: each(({ text, comment }) => (comment ? text.replace(/[a-z]{3,}/, 'reworded') : text)),
    languages: code,
  },
};
