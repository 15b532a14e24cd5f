// How each data format is written: one row a format. `syntax/data/formats.ts` says how each is read.
import type { DataFormat } from '../../syntax/data/node.ts';
import { json } from './json.ts';
import { toml } from './toml.ts';
import type { FormatRules } from './writer.ts';
import { xml } from './xml.ts';
import { yaml } from './yaml.ts';

export const formatRules: Readonly<Record<DataFormat, FormatRules>> = { json, yaml, toml, xml };
