// `.env` as shells, Compose and the dotenv libraries read it, none of which gives positions. Variables are not
// expanded, and a line that sets nothing is passed over.
import { lineEnd } from '../../text/lines.ts';
import type { Parsed } from './node.ts';
import { addSetting, settingsRoot } from './setting.ts';

const ASSIGNMENT = /^[ \t]*((?:export[ \t]+)?([\p{L}\p{N}_.-]+))[ \t]*=/dgmu;
/** Text after the closing quote makes it all one unquoted value. */
const QUOTED = /(?:"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*'|`[^`]*`)(?=[ \t]*(?:#|\n|$))/y;

export function parseEnv(text: string): Parsed {
  const root = settingsRoot(text);
  ASSIGNMENT.lastIndex = 0;
  for (let hit = ASSIGNMENT.exec(text); hit; hit = ASSIGNMENT.exec(text)) {
    const equals = ASSIGNMENT.lastIndex;
    const rest = text
      .slice(equals, lineEnd(text, equals))
      .split(/[ \t]#/, 1)[0]!
      .trimEnd();
    const from = equals + rest.length - rest.trimStart().length;
    QUOTED.lastIndex = from;
    const quoted = QUOTED.exec(text)?.[0];
    const to = quoted ? QUOTED.lastIndex : equals + rest.length;
    const [nameFrom, nameTo] = hit.indices![2]!;
    addSetting(root, {
      key: hit[2]!,
      start: hit.indices![1]![0],
      name: { from: nameFrom, to: nameTo },
      value: quoted ? unquote(quoted) : text.slice(from, to),
      written: { from, to },
    });
    ASSIGNMENT.lastIndex = to;
  }
  return { roots: [root], problems: [] };
}

function unquote(quoted: string): string {
  const inside = quoted.slice(1, -1);
  if (quoted[0] !== '"') return inside;
  return inside.replace(/\\([n"\\$`])/g, (_, character: string) => (character === 'n' ? '\n' : character));
}
