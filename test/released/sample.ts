// One workspace, and an edit of it for each released field, as the protocol and the command line spell it.
import { readdirSync, rmSync } from 'node:fs';
import { afterAll, beforeEach, expect } from 'vitest';
import { openSandbox } from '../support/sandbox.ts';

export const files = {
  'a.ts': 'function one() {\n  log(1);\n}\n\nfunction two() {\n  log(2);\n}\n',
  'a.txt': 'red\ngreen\nblue\n',
  'a.json': '{\n  "size": 1\n}\n',
  'a.md': '# Notes\n\nText.\n\n# Runs\n\n|ID|Result|\n|-|-|\n|1|ok|\n|22|bad|\n\n# Tasks\n\n- [ ] ship\n',
};

/** One daemon for a file of tests, each of which starts from `files`. */
export function sampleWorkspace() {
  const box = openSandbox();
  beforeEach(() => {
    process.env.STET_HOME = box.home;
    for (const name of readdirSync(box.root)) rmSync(box.path(name), { recursive: true });
    for (const [name, text] of Object.entries(files)) box.write(name, text);
  });
  afterAll(() => box.dispose());
  return box;
}

/** The workspace with one text of one file replaced. */
export const changed = (path, from, to) => ({ ...files, [path]: files[path].replace(from, to) });

const { 'a.txt': colours, ...others } = files;
export const patch = '--- a/a.txt\n+++ b/a.txt\n@@ -1,3 +1,3 @@\n red\n-green\n+lime\n blue\n';
export const lime = changed('a.txt', 'green', 'lime');
const second = changed('a.ts', 'log(2)', 'say(2)');
const both = changed('a.ts', /log/g, 'say');
const range = { start: { line: 1, character: 0 }, end: { line: 1, character: 5 } };

/** The words after `stet edit`, split at `|`; the same edit in fields; and the workspace after it. */
export const edits: [string, any, Record<string, string>][] = [
  ['a.txt|--old|green|--new|lime', { path: 'a.txt', oldText: 'green', newText: 'lime' }, lime],
  [
    '--path|a.txt|--regex|^GR(E)EN|--flags|im|--new|lim$1',
    { path: 'a.txt', regex: '^GR(E)EN', flags: 'im', newText: 'lim$1' },
    lime,
  ],
  ['--glob|*.txt|--old|green|--new|lime', { glob: '*.txt', oldText: 'green', newText: 'lime' }, lime],
  ['a.txt|--lines|2-2|--new|lime|--force', { path: 'a.txt', lines: [2, 2], newText: 'lime' }, lime],
  ['a.txt|--range|1:0-1:5|--new|lime|--force', { path: 'a.txt', range, newText: 'lime' }, lime],
  [
    'a.txt|--old|red\ngreem\nblue|--new|red\nlime\nblue|--tolerance|0.6',
    { path: 'a.txt', oldText: 'red\ngreem\nblue', newText: 'red\nlime\nblue', tolerance: 0.6 },
    lime,
  ],
  [
    'a.txt|--old|blue|--new|blé|--encoding|latin1',
    { path: 'a.txt', oldText: 'blue', newText: 'blé', encoding: 'latin1' },
    changed('a.txt', 'blue', 'bl\ufffd'),
  ],
  [
    'a.txt|--old|green|--at|before|--new|x',
    { path: 'a.txt', oldText: 'green', at: 'before', newText: 'x' },
    changed('a.txt', 'green', 'x\ngreen'),
  ],
  [
    'a.txt|--old|green|--at|after|--new|x',
    { path: 'a.txt', oldText: 'green', at: 'after', newText: 'x' },
    changed('a.txt', 'green', 'green\nx'),
  ],
  [
    'a.ts|--symbol|one|--at|start|--new|go();',
    { path: 'a.ts', symbol: 'one', at: 'start', newText: 'go();' },
    changed('a.ts', 'log(1);', 'go();\n  log(1);'),
  ],
  [
    'a.ts|--symbol|one|--at|end|--new|go();',
    { path: 'a.ts', symbol: 'one', at: 'end', newText: 'go();' },
    changed('a.ts', 'log(1);', 'log(1);\n  go();'),
  ],
  [
    'a.ts|--symbol|one|--delete',
    { path: 'a.ts', symbol: 'one', delete: true },
    changed('a.ts', /^[^]*\n\n/, ''),
  ],
  [
    'a.ts|--pattern|log(…)|--new|say(…)|--all|--count|2',
    { path: 'a.ts', pattern: 'log(…)', newText: 'say(…)', all: true, count: 2 },
    both,
  ],
  [
    'a.ts|--old|log|--occurrence|2|--new|say',
    { path: 'a.ts', oldText: 'log', occurrence: 2, newText: 'say' },
    second,
  ],
  [
    'a.ts|--old|log|--within-symbol|two|--new|say',
    { path: 'a.ts', oldText: 'log', within: { symbol: 'two' }, newText: 'say' },
    second,
  ],
  [
    'a.ts|--query|(call_expression function: (identifier) @it)|--all|--new|say',
    { path: 'a.ts', query: '(call_expression function: (identifier) @it)', all: true, newText: 'say' },
    both,
  ],
  [
    'a.json|--symbol|size|--value|2',
    { path: 'a.json', symbol: 'size', value: 2 },
    changed('a.json', '1', '2'),
  ],
  [
    'a.json|--symbol|size|--string|2',
    { path: 'a.json', symbol: 'size', value: '2' },
    changed('a.json', '1', '"2"'),
  ],
  [
    'a.json|--symbol|size|--rename|count',
    { path: 'a.json', symbol: 'size', rename: 'count' },
    changed('a.json', 'size', 'count'),
  ],
  [
    'a.md|--section|Notes|--new|More.',
    { path: 'a.md', section: 'Notes', newText: 'More.' },
    changed('a.md', 'Text.', 'More.'),
  ],
  [
    'a.md|--task|ship|--value|true',
    { path: 'a.md', task: 'ship', value: true },
    changed('a.md', '[ ]', '[x]'),
  ],
  [
    'a.md|--table|Runs|--row|ID=22|--set|Result=good',
    { path: 'a.md', table: 'Runs', row: { ID: '22' }, set: { Result: 'good' } },
    changed('a.md', 'bad', 'good'),
  ],
  [
    'a.md|--table=|--columns|Result|--row|2|--column|Result|--value|good',
    { path: 'a.md', table: '', columns: ['Result'], row: 2, column: 'Result', value: 'good' },
    changed('a.md', 'bad', 'good'),
  ],
  [
    'a.md|--table|Runs|--row|ID=3|--set|Result=new|--upsert',
    { path: 'a.md', table: 'Runs', row: { ID: '3' }, set: { Result: 'new' }, upsert: true },
    changed('a.md', 'bad|', 'bad|\n|3|new|'),
  ],
  [
    'a.md|--table|Runs|--add-row|ID=3|--add-row|Result=new',
    { path: 'a.md', table: 'Runs', addRow: { ID: '3', Result: 'new' } },
    changed('a.md', 'bad|', 'bad|\n|3|new|'),
  ],
  [
    'a.md|--table|Runs|--add-column|By',
    { path: 'a.md', table: 'Runs', addColumn: 'By' },
    { ...files, 'a.md': expect.stringMatching(/\|ID\|Result\|By\|\n/) },
  ],
  [
    'a.md|--table|Runs|--align',
    { path: 'a.md', table: 'Runs', align: true },
    { ...files, 'a.md': expect.stringMatching(/\| ?1 +\| ?ok {4,}\|\n/) },
  ],
  [
    'a.md|--section|Notes|--at|end|--add-table|{"columns":["A"],"rows":[{"A":"b"}]}',
    { path: 'a.md', section: 'Notes', at: 'end', addTable: { columns: ['A'], rows: [{ A: 'b' }] } },
    { ...files, 'a.md': expect.stringMatching(/Text\.\n\n\| *A *\|\n.*\n\| *b *\|\n\n# Runs/) },
  ],
  [
    'a.ts|--at|end|--from|a.txt|--from-old|green\n',
    { path: 'a.ts', at: 'end', from: { path: 'a.txt', oldText: 'green\n' } },
    { ...files, 'a.ts': expect.stringMatching(/\}\n+green\n$/) },
  ],
  [
    'a.ts|--symbol|two|--at|after|--from-symbol|one|--move',
    { path: 'a.ts', symbol: 'two', at: 'after', from: { symbol: 'one' }, move: true },
    changed('a.ts', /^([^]*\n)\n([^]*)$/, '$2\n$1'),
  ],
  ['b.txt|--create|made\n', { path: 'b.txt', create: 'made\n' }, { ...files, 'b.txt': 'made\n' }],
  ['a.txt|--move-to|sub/b.txt', { path: 'a.txt', moveTo: 'sub/b.txt' }, { ...others, 'sub/b.txt': colours }],
  ['a.txt|--delete', { path: 'a.txt', delete: true }, others],
  [`--edits|${JSON.stringify([{ patch }])}`, { patch }, lime],
];

/** An edit by position needs a version, or this. */
export const needsForce = (edit) => 'lines' in edit || 'range' in edit;
