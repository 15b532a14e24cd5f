// INI has no standard, and no parser of it gives positions. This reads it as Python's configparser does, and
// also takes what git, PHP and npm add: keys before any section, keys with no value, quotes and trailing comments.
import { addNode, type DataNode, type Parsed } from './node.ts';
import { addSetting, extendTo, settingsRoot } from './setting.ts';

/** A name may hold brackets: `[*.[ch]]`. */
const HEADER = /^\[(.+?)\](?=[ \t]*(?:[#;]|$))/;
/** `#fff` is a value, and so is the `;` of `a;b`. */
const TRAILING_COMMENT = /[ \t](?:;|#(?:[ \t]|$))/;
const QUOTED = /^"[^"]*"(?=[ \t]*(?:[#;]|$))/;

export function parseIni(text: string): Parsed {
  const root = settingsRoot(text);
  let section = root;
  /** The setting that a deeper line continues. */
  let open: { node: DataNode; indent: number } | undefined;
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
    if (open && indent > open.indent) {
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

/** `line` starts at its key, which stands at `from`. */
function readSetting(section: DataNode, line: string, from: number): DataNode {
  const content = line.split(TRAILING_COMMENT, 1)[0]!.trimEnd();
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
