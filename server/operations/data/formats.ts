// How each data format is written: one row a format. `syntax/data/formats.ts` says how each is read.
import type { DataFormat } from '../../syntax/data/node.ts';
import { json, jsonLines } from './json.ts';
import { env, ini, properties } from './settings.ts';
import { toml } from './toml.ts';
import type { FormatRules } from './writer.ts';
import { xml } from './xml.ts';
import { yaml } from './yaml.ts';

export const formatRules: Readonly<Record<DataFormat, FormatRules>> = {
  json,
  json5: json,
  jsonl: jsonLines,
  yaml,
  toml,
  xml,
  env,
  ini,
  properties,
};
