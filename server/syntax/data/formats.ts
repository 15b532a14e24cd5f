// How each data format is read: one row a format. `operations/data/formats.ts` says how each is written.
import type { ChangeSet } from '../../text/changes.ts';
import { parseJson } from './json.ts';
import type { DataFormat, Parsed } from './node.ts';
import { parseToml } from './toml.ts';
import { parseXml } from './xml.ts';
import { updateYaml } from './yaml-update.ts';
import { parseYaml } from './yaml.ts';

export interface FormatSyntax {
  parse(text: string): Parsed;
  /** An incremental parse of `text`, which `changes` made of `old`. Nothing, when only a full parse is safe. */
  update?(earlier: Parsed, old: string, text: string, changes: ChangeSet): Parsed | undefined;
  /** On a longer text, the parser would fill the memory before its time ran out. */
  readonly maxLength?: number;
  readonly comments: { readonly line?: string; readonly block?: readonly [open: string, close: string] };
  /** The line that opens and closes Markdown front matter in this format. */
  readonly fence?: RegExp;
  /** The root has a name, which starts every key path: `Project` in `Project.@Sdk`. */
  readonly namedRoot?: boolean;
  /** A `<<` key merges other maps into its own. */
  readonly mergeKeys?: boolean;
}

export const formatSyntax: Readonly<Record<DataFormat, FormatSyntax>> = {
  json: { parse: parseJson, comments: { line: '//', block: ['/*', '*/'] } },
  yaml: {
    parse: parseYaml,
    update: updateYaml,
    maxLength: 8_000_000,
    comments: { line: '#' },
    fence: /^---[ \t]*$/m,
    mergeKeys: true,
  },
  toml: { parse: parseToml, maxLength: 8_000_000, comments: { line: '#' }, fence: /^\+\+\+[ \t]*$/m },
  xml: { parse: parseXml, comments: { block: ['<!--', '-->'] }, namedRoot: true },
};
