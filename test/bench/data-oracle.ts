// Edits the data files below some folders, judged by each format's own parser:
//   tsx test/bench/data-oracle.ts FOLDER...
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { judgeData } from '../oracle/data.ts';
import { grammars } from '../support/operate.ts';
import { seeded } from '../support/random.ts';

const MAX_FILES = 60;
const MAX_BYTES = 30_000;
const EDITS = 300;

const random = seeded(1);
const paths = process.argv.slice(2).flatMap((folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name)),
);
const formats = paths.map((path) => (path.endsWith('.tsv') ? 'tsv' : grammars.languageOf(path).format));

for (const format of [
  'csv',
  'tsv',
  'env',
  'ini',
  'properties',
  'json5',
  'jsonl',
  'json',
  'yaml',
  'toml',
  'xml',
]) {
  const files = paths
    .filter((path, i) => formats[i] === format && statSync(path).size <= MAX_BYTES)
    .map((path) => ({ path, rank: random.next() }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_FILES)
    .map(({ path }) => ({
      path,
      text: readFileSync(path, 'utf8')
        .replace(/^\ufeff/, '')
        .replace(/\r\n?/g, '\n'),
    }));
  const {
    right,
    refused,
    wrong,
    files: read,
  } = await judgeData(format, files, Math.min(20, Math.ceil(EDITS / files.length)), random);
  console.log(`${format}: ${read} files, ${right} right, ${refused.length} refused, ${wrong.length} wrong`);
  for (const each of [...wrong, ...refused]) console.log(`  ${JSON.stringify(each).slice(0, 400)}`);
}
