// The table of the shape check: what must hold in each format. A new format fails to compile until it has a row.
import type { Format } from '../../syntax/language.ts';
import { otherDeclarations } from './declarations.ts';
import { keepsCodeShape } from './code.ts';
import { otherBlocks, usedDefinitions } from './markdown.ts';
import type { ShapeRule } from './rule.ts';

export const shapeRules: Record<Format, readonly ShapeRule[]> = {
  code: [otherDeclarations, keepsCodeShape],

  markdown: [usedDefinitions, otherBlocks],

  // The writers of data prove each result by reading it back, in `data/change.ts`.
  json: [],
  yaml: [],
  toml: [],
  xml: [],
  json5: [],
  jsonl: [],
  env: [],
  ini: [],
  properties: [],
  // Each row that is written is read back, in `delimited/write.ts`.
  csv: [],

  // For reStructuredText.
  text: [usedDefinitions, otherBlocks],
};
