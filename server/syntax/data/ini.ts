// INI has no standard. Its well-kept libraries give no positions, and tree-sitter-ini, which does, knows neither
// `key: value` nor a value of several lines. So this reads it as Python's configparser does, and
// also takes what git, PHP and npm add: keys before any section, keys with no value, quotes and trailing comments.
import { addNode, type DataNode, type Parsed } from './node.ts';
import { addSetting, extendTo, settingsRoot } from './setting.ts';

/** A name may hold brackets: `[*.[ch]]`. */
const HEADER = /^\[(.+?)\](?=[ \t]*(?:[#;]|$))/;
/** `#fff` is a value, and so is the `;` of `a;b`. */
const TRAILING_COMMENT = /[ \t](?:;|#(?:[ \t]|$))/;
const QUOTED = /^"[^"]*"(?=[ \t]*(?:[#;]|$))/;

/** The setting that the next line may continue. */
interface Open {
  readonly node: DataNode;
  readonly indent: number;
}

export function parseIni(text: string): Parsed {
  const root = settingsRoot(text);
  let section = root;
  let open: Open | undefined;
  let blanks = 0;
  let next = 0;
  for (const line of text.split('\n')) {
    const content = line.trim();
    const indent = line.length - line.trimStart().length;
    const from = next + indent;
    next += line.length + 1;
    if (content === '') blanks++;
    if (content === '' || content[0] === '#' || content[0] === ';') continue;
    const name = HEADER.exec(content)?.[1];
    if (open && continues(open, content, indent)) {
      open.node.value += '\n'.repeat(blanks + 1) + content;
      extendTo(open.node, from + content.length);
    } else if (name !== undefined) {
      section = addNode(root, 'object', 'lines', from, from + name.length + 2);
      section.key = name;
      section.names = [{ from: from + 1, to: section.to - 1 }];
      open = undefined;
    } else {
      const node = readSetting(section, line.slice(indent), from);
      open = node.from > node.names![0]!.to ? { node, indent } : undefined;
    }
    blanks = 0;
  }
  return { roots: [root], problems: [] };
}

/** Most readers ignore letter case, and git calls the section `remote "origin"` `remote.origin`. */
export function looseIniKey(key: string): string {
  const [, section = key, subsection] = /^(\w+) "(.*)"$/.exec(key) ?? [];
  return (subsection === undefined ? section.trim() : `${section}.${subsection}`).toLowerCase();
}

function continues({ node, indent }: Open, content: string, depth: number): boolean {
  const value = String(node.value);
  // As in systemd's units. A Windows path that ends in a backslash has no blank before it.
  if (/[ \t]\\$/.test(value.slice(-2))) return true;
  // git indents every key, not always alike.
  const isKey = indent > 0 && value !== '' && !value.includes('\n') && /^[\w.-]+[ \t]*=(?!=)/.test(content);
  return depth > indent && !isKey;
}

/** A line without its trailing comment. A marker between quotes starts none: `sh -c 'a ; b'`. */
function withoutComment(line: string): string {
  const masked = line.replace(/(?<!\w)(?:"[^"]*"|'[^']*')/g, (quoted) => '_'.repeat(quoted.length));
  const comment = masked.search(TRAILING_COMMENT);
  return (comment < 0 ? line : line.slice(0, comment)).trimEnd();
}

/** `line` starts at its key, which stands at `from`. */
function readSetting(section: DataNode, line: string, from: number): DataNode {
  const content = withoutComment(line);
  // A bare colon yields to an equals sign, as in npm's `@scope:registry=…`.
  const strong = content.search(/=|:(?:[ \t]|$)/);
  const separator = strong < 0 ? content.indexOf(':') : strong;
  const key = (separator < 0 ? content : content.slice(0, separator)).trimEnd();
  const plain = separator < 0 ? '' : content.slice(separator + 1).trimStart();
  const start = content.length - plain.length;
  const quoted = QUOTED.exec(line.slice(start))?.[0];
  return addSetting(section, {
    key,
    name: { from, to: from + key.length },
    value: quoted?.slice(1, -1) ?? plain,
    written: { from: from + start, to: from + start + (quoted ?? plain).length },
  });
}
