// How each data format is read: one row a format. `operations/data/formats.ts` says how each is written.
import type { ChangeSet } from '../../text/changes.ts';
import { parseEnv } from './env.ts';
import { looseIniKey, parseIni } from './ini.ts';
import { parseJson, parseJsonLines } from './json.ts';
import { parseJson5 } from './json5.ts';
import type { DataFormat, Parsed } from './node.ts';
import { parseProperties } from './properties.ts';
import { parseToml } from './toml.ts';
import { parseXml } from './xml.ts';
import { updateYaml } from './yaml-update.ts';
import { parseYaml } from './yaml.ts';

export interface FormatSyntax {
  parse(text: string): Parsed;
  /** An incremental parse of `text`, which `changes` made of `old`. Nothing, when only a full parse is safe. */
  update?(earlier: Parsed, old: string, text: string, changes: ChangeSet): Parsed | undefined;
  /** The parser needs some 30 ms for this many characters. A longer text goes to another thread. */
  readonly quickLength: number;
  /** On a longer text, the parser would fill the memory before its time ran out. */
  readonly maxLength?: number;
  readonly comments: { readonly line?: string; readonly block?: readonly [open: string, close: string] };
  /** The root has a name, which starts every key path: `Project` in `Project.@Sdk`. */
  readonly namedRoot?: boolean;
  /** The root is a list of documents, one a line, in this format. */
  readonly records?: DataFormat;
  /** What a bare name in a path is compared by, where no key is spelt just so. */
  readonly looseKey?: (key: string) => string;
  /** The tree is not in the order of the text: `[a.d]` may follow `[c]`, and adds to `a`. */
  readonly scattered?: boolean;
  /** A `<<` key merges other maps into its own. */
  readonly mergeKeys?: boolean;
}

export function isDataFormat(format: string): format is DataFormat {
  return Object.hasOwn(formatSyntax, format);
}

export const formatSyntax: Readonly<Record<DataFormat, FormatSyntax>> = {
  json: { parse: parseJson, quickLength: 500_000, comments: { line: '//', block: ['/*', '*/'] } },
  yaml: {
    parse: parseYaml,
    update: updateYaml,
    quickLength: 40_000,
    maxLength: 8_000_000,
    comments: { line: '#' },
    mergeKeys: true,
  },
  toml: {
    parse: parseToml,
    quickLength: 50_000,
    maxLength: 8_000_000,
    comments: { line: '#' },
    scattered: true,
  },
  json5: {
    parse: parseJson5,
    quickLength: 100_000,
    maxLength: 8_000_000,
    comments: { line: '//', block: ['/*', '*/'] },
  },
  jsonl: { parse: parseJsonLines, quickLength: 300_000, comments: {}, records: 'json' },
  env: { parse: parseEnv, quickLength: 500_000, comments: { line: '#' } },
  ini: { parse: parseIni, quickLength: 500_000, comments: { line: '#' }, looseKey: looseIniKey },
  properties: { parse: parseProperties, quickLength: 500_000, comments: { line: '#' } },
  xml: { parse: parseXml, quickLength: 200_000, comments: { block: ['<!--', '-->'] }, namedRoot: true },
};
