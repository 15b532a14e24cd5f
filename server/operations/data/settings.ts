// The rows of `.env`, INI and properties in the table of formats: how each spells a key and a text.
import type { DataNode } from '../../syntax/data/node.ts';
import type { DataTree } from '../../syntax/data/tree.ts';
import type { Entries } from './draft.ts';
import { dedent } from './layout.ts';
import { settingsWriter, type Spelling } from './settings-writer.ts';
import { parseSnippet, toNewValue, trimLines, wholeEntries } from './snippet.ts';
import type { NewValue } from './values.ts';
import type { FormatRules } from './writer.ts';

function rulesFor(spelling: Spelling): FormatRules {
  return {
    hasNull: false,
    textDepth: 1,
    groupKeys: (_parent, parts) => [parts.join('.')],
    writer: ({ tree }, text) => settingsWriter(tree, text, spelling),
    readValue,
    readEntries,
    readCarried: (tree, { text }) => readSection(tree, text) ?? readValue(tree, text),
  };
}

export const env: FormatRules = {
  ...rulesFor({ separator: '=', key: String, value: envValue }),
  whyUnfit: ({ key }) =>
    key === undefined || /^[\p{L}\p{N}_.-]+$/u.test(key)
      ? undefined
      : `cannot have the key ${JSON.stringify(key)}`,
};

/** Quoted so that shells and dotenv libraries read the same text, in the old quotes where those will do. */
function envValue(value: string, { old }: { old: string }): string {
  const inDouble = old[0] === '"';
  // Where the old value refers to a variable, so may the new one. Anywhere else a `$` is text.
  const literal =
    old[0] !== "'" && /\$[{\w]/.test(old)
      ? value.replace(/\$\{\w+(?::?[-?+][\w./:-]*)?\}|\$[A-Z_]\w*/g, '')
      : value;
  if (!inDouble && old[0] !== "'" && /^[\p{L}\p{N}_.,:/@%+=-]*$/u.test(literal)) return value;
  if ((old[0] !== "'" || value.includes("'")) && !/["\\$`]/.test(literal)) return `"${value}"`;
  return value.includes("'") ? `"${value.replace(/["\\$`]/g, '\\$&')}"` : `'${value}'`;
}

export const ini: FormatRules = {
  ...rulesFor({
    separator: ' = ',
    key: String,
    value: (value, { old, continuation }) =>
      /^"[^"]*"$/.test(old) && !/["\n]/.test(value)
        ? `"${value}"`
        : value.replace(/\n(?=.)/g, `\n${continuation}`),
  }),
  textDepth: 2,
  guessesComments: true,
  groupKeys: iniKeys,
  whyUnfit({ key, kind, value }) {
    const badKey = kind === 'object' ? /^$|\n/ : /^$|^[\s[#;]|[=\n]|:(?:\s|$)|\s$/;
    if (key !== undefined && badKey.test(key)) return `cannot have the key ${JSON.stringify(key)}`;
    return typeof value === 'string' && /^[ \t]|[ \t]$/m.test(value)
      ? 'drops the blanks at the ends of a line'
      : undefined;
  },
};

/** A new name is a section and a key, unless the file has keys and no sections. */
function iniKeys({ parent, children }: DataNode, parts: readonly string[]): string[] {
  const sections = children.filter(({ kind }) => kind === 'object');
  if (parent || (children.length > 0 && sections.length === 0)) return [parts.join('.')];
  // Beside git's [remote "a"], `remote.b.url` is a key of [remote "b"].
  if (parts.length > 2 && sections.some(({ key }) => /^\w+ ".*"$/.test(key!)))
    return [`${parts[0]} "${parts.slice(1, -1).join('.')}"`, parts.at(-1)!];
  // Beside [tool.a], `tool.b.key` is a key of [tool.b].
  const cut = sections.some(({ key }) => key!.startsWith(`${parts[0]}.`)) ? parts.length - 1 : 1;
  return [parts.slice(0, cut).join('.'), parts.slice(cut).join('.')];
}

const ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't', '\f': 'f' };

/** Java reads the file as Latin-1 or as UTF-8, so other letters are escaped unless it has some already. */
function escapeProperty(text: string, special: RegExp, ascii: boolean): string {
  const escaped = text.replace(special, (character) => `\\${ESCAPES[character] ?? character}`);
  const unicode = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return escaped.replace(ascii ? /[^ -~]/g : /\p{Cc}/gu, unicode);
}

export const properties: FormatRules = rulesFor({
  separator: '=',
  key: (name, ascii) => escapeProperty(name, /[\\\n\r\t\f =:]|^[#!]/g, ascii),
  value: (value, { ascii }) => escapeProperty(value, /[\\\n\r\t\f]|^[ =:]/g, ascii),
});

function entriesIn({ format }: DataTree, text: string): NewValue[] {
  return parseSnippet(format, text)?.children.map((entry) => toNewValue(entry, () => undefined)) ?? [];
}

function readValue(tree: DataTree, newText: string, old?: DataNode): NewValue | undefined {
  const text = trimLines(newText);
  const shapes = entriesIn(tree, text);
  if (old && !old.parent) return { kind: 'object', children: shapes, raw: text };
  if (old?.kind === 'object') {
    if (shapes[0]?.kind === 'object') return wholeEntries(shapes, text);
    const headed = `[${old.key}]\n${text}`;
    return wholeEntries(entriesIn(tree, headed), headed);
  }
  if (old && repeatsKey(tree, text, old)) return wholeEntries(shapes, text.trimStart());
  const raw = newText.trimEnd().replace(/^[ \t]+/, '');
  const [shape, ...more] = entriesIn(tree, `key=${raw}`);
  return shape && more.length === 0 ? { ...shape, key: undefined, raw } : undefined;
}

/** Whether a text is a whole entry. For `Save=Save`, the text `Save file` is a value, though it parses as an entry. */
function repeatsKey(tree: DataTree, text: string, old: DataNode): boolean {
  const first = parseSnippet(tree.format, text)?.children[0];
  if (!first || first.key !== old.key || text.trim() === old.key) return false;
  const separatorOf = (written: string, { names, from }: DataNode): string =>
    written.slice(names![0]!.to, from).trim();
  return ['=', separatorOf(tree.text, old)].includes(separatorOf(text, first));
}

/** A whole section that `from` took, to be written under the key of its new place. */
function readSection(tree: DataTree, text: string): NewValue | undefined {
  const [section] = text.includes('\n') ? entriesIn(tree, text) : [];
  return section?.kind === 'object'
    ? { ...section, underHeader: ([key]) => text.replace(section.key!, () => key!) }
    : undefined;
}

function readEntries(tree: DataTree, newText: string): Entries | undefined {
  const verbatim = dedent(trimLines(newText));
  const shapes = entriesIn(tree, verbatim);
  return shapes.length > 0 ? { shapes, verbatim } : undefined;
}
