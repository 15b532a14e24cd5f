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
}

/** From a `---` line and a `+++` line. */
export function pathsOf(minus: string, plus: string): Paths {
  const before = nameIn(minus);
  const after = nameIn(plus);
  if (NO_FILE.test(before)) return { after: after.replace(/^b\//, ''), created: true };
  if (NO_FILE.test(after)) return { before: before.replace(/^a\//, ''), deleted: true };
  if (/^a\//.test(before) && /^b\//.test(after)) return { before: before.slice(2), after: after.slice(2) };
  // Without git's prefixes, two names are two copies of one file: `x.orig` and `x`, or `x` and `x.new`.
  const name = after.startsWith(`${before}.`) ? before : after;
  const path = /^(?:[ab]|old|new|original|modified|before|after)$/.test(name) ? undefined : name;
  return { before: path, after: path };
}

/** From a `diff --git` line, for a file that has no `---` line. */
export function gitPaths(line: string): Paths {
  const names = line.slice('diff --git '.length).trimEnd();
  const half = (names.length - 1) / 2;
  const quoted = /^("(?:\\.|[^"\\])*"|\S+) ("(?:\\.|[^"\\])*"|\S+)$/.exec(names);
  const before = quoted ? quoted[1]! : names.slice(0, half);
  const after = quoted ? quoted[2]! : names.slice(half + 1);
  return { before: unquote(before).replace(/^a\//, ''), after: unquote(after).replace(/^b\//, '') };
}
