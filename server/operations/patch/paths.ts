// File names as diffs spell them.

const ESCAPED: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};
const LONGEST_HEADER = 9000;
const NO_FILE = /^(?:[ab])?\/+dev\/null$/;

/** Reads a name that git put in quotes, with its bytes in octal. */
export function unquote(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  return name.slice(1, -1).replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal?: string, mark?: string) => {
    if (!octal) return ESCAPED[mark!] ?? mark!;
    const bytes = octal.split('\\').slice(1);
    return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => parseInt(byte, 8)));
  });
}

function nameIn(header: string): string {
  const [name] = header.slice(4).split('\t');
  return unquote(name!.replace(/ \d{4}-\d\d-\d\d[ T]\d\d:.*$/, '').trim());
}

export interface Paths {
  before?: string;
  after?: string;
  created?: boolean;
  deleted?: boolean;
  /** What the names mean if their first folders are only prefixes. */
  unprefixed?: string;
  /** git's own header gave the names, so its `---` and `+++` lines add nothing. */
  isCertain?: boolean;
}

/** From a `---` line and a `+++` line. */
export function pathsOf(minus: string, plus: string): Paths {
  const before = nameIn(minus);
  const after = nameIn(plus);
  if (NO_FILE.test(before)) return { after: after.replace(/^b\//, ''), created: true };
  if (NO_FILE.test(after)) return { before: before.replace(/^a\//, ''), deleted: true };
  if (/^a\//.test(before) && /^b\//.test(after)) return { before: before.slice(2), after: after.slice(2) };
  // Without git's prefixes, two names are two copies of one file: `x.orig` and `x`, or `old/x` and `new/x`.
  const name = after.startsWith(`${before}.`) ? before : after;
  const path = /^(?:[ab]|old|new|original|modified|before|after)$/.test(name) ? undefined : name;
  return { before: path, after: path, unprefixed: before === after ? undefined : sharedEnd(before, after) };
}

/** The folders and the name that two paths end with. */
function sharedEnd(a: string, b: string): string | undefined {
  const [one, other] = [a.split('/').reverse(), b.split('/').reverse()];
  const differs = one.findIndex((part, i) => part !== other[i]);
  return (differs < 0 ? one : one.slice(0, differs)).reverse().join('/') || undefined;
}

/** From a `diff --git` line. It names one file twice, each time after any prefix, unless the file is renamed. */
export function gitPaths(line: string): Paths {
  const names = line.slice('diff --git '.length, LONGEST_HEADER).replace(/\r$/, '');
  const pairs = [...names.matchAll(/ /g)].map(({ index }): [string, string] => [
    unquote(names.slice(0, index)),
    unquote(names.slice(index + 1)),
  ]);
  const [same] = pairs.flatMap((pair) => sharedEnd(...pair) ?? []).sort((a, b) => b.length - a.length);
  const [before = '', after = ''] = pairs.find(([, second]) => second.startsWith('b/')) ?? pairs[0] ?? [];
  const isUsual = /^a\//.test(before) && /^b\//.test(after);
  if (same && !isUsual) return { before: same, after: same, isCertain: true };
  if (
    same &&
    before.slice(2) !== after.slice(2) &&
    pairs.some(([a, b]) => a === `a/${same}` && b === `b/${same}`)
  )
    return { before: same, after: same };
  return { before: before.replace(/^a\//, ''), after: after.replace(/^b\//, '') };
}

/** A name as git writes it in a header, with `core.quotePath` off. Nothing, if it needs no quotes. */
export function quotedName(name: string): string | undefined {
  const letters = new Map(Object.entries(ESCAPED).map(([letter, character]) => [character, letter]));
  const escaped = name.replace(/["\\]|(?=\p{ASCII})\p{Cc}/gu, (character) => {
    const octal = character.charCodeAt(0).toString(8).padStart(3, '0');
    return `\\${/["\\]/.test(character) ? character : (letters.get(character) ?? octal)}`;
  });
  // Bare, a last space or a date would not be read as part of the name.
  return escaped !== name || / $| \d{4}-\d\d-\d\d/.test(name) ? `"${escaped}"` : undefined;
}
