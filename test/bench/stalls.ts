// How long one client's heavy request holds up another's small one, and the memory that it leaves behind.
import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { typescript } from './corpus.ts';
import * as large from './large-files.ts';
import { count, inSandbox, mb, median, ms, quantile, run, time, times, type Row } from './measure.ts';
import { astGrep } from './peers.ts';

interface Heavy {
  work: string;
  files(): Record<string, string>;
  /** Runs before the bystander starts. */
  setUp?(box): unknown;
  request(box): Promise<unknown>;
  /** The longest wait that is allowed, in ms. */
  worst?: number;
}

const PAUSE_MS = 5;
const MEMORY = 400 * 2 ** 20;

const reading = (work, path, make, last): Heavy => ({
  work,
  files: () => ({ [path]: make() }),
  request: async ({ stet }) => assert((await stet.read({ path, lines: [1, last] })).text),
});

const outlining = (work, path, make): Heavy => ({
  work,
  files: () => ({ [path]: make() }),
  request: async ({ stet }) => assert((await stet.outline({ path })).items.length > 0),
});

const editing = (work, path, make, edits): Heavy => ({
  work,
  files: () => ({ [path]: make() }),
  async request({ stet }) {
    for (const edit of edits) assert((await stet.edit({ path, ...edit })).transaction);
  },
});

const modules = (folder) =>
  Object.fromEntries(
    Array.from({ length: 2000 }, (_, i) => [`${folder}/d${i % 20}/${i}.ts`, typescript(50)]),
  );

async function codemodWith(stet, newText = 'exchange(…)') {
  const edit = { glob: 'ours/**/*.ts', pattern: 'convert1(…)', newText, all: true };
  assert.equal((await stet.edit(edit)).documents.length, 2000);
}

const generated: Heavy[] = [
  reading('Read 1 line of a 26 MB JavaScript file', 'a.js', () => large.bundle(26), 1),
  editing(
    'Edit 1 line of it, 5 times',
    'a.js',
    () => large.bundle(26),
    [1, 2, 3, 4, 5].map((i) => ({ oldText: `function f${i}(`, newText: `function h${i}(` })),
  ),
  reading('Read 3 lines of a 10 MB TypeScript file', 'a.ts', () => typescript(350_000), 3),
  reading('Read 1 line of a 3 MB minified file', 'a.js', () => large.minified(3), 1),
  editing('Rename a function in it, by text', 'a.js', () => large.minified(3), [
    { oldText: 'function f7(', newText: 'function h7(' },
  ]),
  reading('Read 3 lines of a 2 MB `pnpm-lock.yaml`', 'pnpm-lock.yaml', () => large.pnpmLock(2), 3),
  editing('Set a key in it', 'pnpm-lock.yaml', () => large.pnpmLock(2), [
    { symbol: 'lockfileVersion', value: '9.1' },
  ]),
  editing('Edit a 2 MB `Cargo.lock`, by text and by key', 'Cargo.lock', () => large.cargoLock(2), [
    { oldText: 'name = "crate-7"', newText: 'name = "other"' },
    { symbol: 'package[9].version', value: '2.0.0' },
  ]),
  editing('Set a key in a 10 MB `package-lock.json`', 'package-lock.json', () => large.packageLock(10), [
    { symbol: 'version', value: '2.0.0' },
  ]),
  editing('Set a cell and add a row in 200,000 rows of CSV', 'a.csv', () => large.csv(200_000), [
    { table: '', row: { id: 7 }, set: { result: 'ok' } },
    { table: '', addRow: { id: 'last' } },
  ]),
  editing('Set a key in 200,000 JSON Lines', 'a.jsonl', () => large.jsonLines(200_000), [
    { symbol: '[id=7].result', value: 'ok' },
  ]),
  editing('Edit a 30 MB notebook', 'a.ipynb', () => large.notebook(30), [
    { oldText: 'plot(7)', newText: 'plot(-7)' },
  ]),
  outlining('Outline a 30 MB notebook', 'a.ipynb', () => large.notebook(30)),
  editing('Edit a 30 MB log', 'a.log', () => large.log(30), [
    { oldText: 'request 7 served', newText: 'request 7 failed' },
  ]),
  {
    work: 'Undo that edit, after another program has added to the log',
    files: () => ({ 'a.log': large.log(30) }),
    async setUp(box) {
      await box.stet.edit({ path: 'a.log', oldText: 'request 7 served', newText: 'request 7 failed' });
      box.write('a.log', `${box.text('a.log')}one more line\n`);
    },
    request: async ({ stet }) => assert((await stet.undo()).transaction),
  },
  editing('Edit a 30 MB log with CRLF', 'a.log', () => large.log(30).replaceAll('\n', '\r\n'), [
    { oldText: 'request 7 served', newText: 'request 7 failed' },
  ]),
  {
    work: 'Misquote a line of a 30 MB log',
    files: () => ({ 'a.log': large.log(30) }),
    request: ({ stet }) =>
      assert.rejects(stet.edit({ path: 'a.log', oldText: 'request 7 was served in', newText: '' }), {
        reason: 'not-found',
      }),
  },
  {
    work: 'Rebase an edit of it',
    files: () => ({ 'a.log': large.log(30) }),
    async request(box) {
      const { version } = await box.stet.read({ path: 'a.log', lines: [1, 1] });
      appendFileSync(box.path('a.log'), 'one more line\n');
      const edits = [{ path: 'a.log', version, lines: [8, 8], newText: 'gone\n' }];
      assert((await box.stet.edit({ edits, rebase: true })).transaction);
    },
  },
  {
    work: 'Follow it by `since`, while another program adds a line every 100 ms',
    files: () => ({ 'a.log': large.log(30) }),
    async request(box) {
      let { version } = await box.stet.read({ path: 'a.log', lines: [1, 1] });
      const add = () => appendFileSync(box.path('a.log'), 'one more line\n');
      const writer = setInterval(add, 100);
      try {
        for (let round = 0; round < 5; round++) {
          add();
          const changed = await box.stet.read({ path: 'a.log', since: version });
          assert.match(changed.diff, /\+one more line/);
          ({ version } = changed);
        }
      } finally {
        clearInterval(writer);
      }
    },
  },
  editing('Delete a function in 100,000 lines of TypeScript', 'a.ts', () => typescript(100_000), [
    { symbol: 'total500', delete: true },
  ]),
  outlining('Outline it', 'a.ts', () => typescript(100_000)),
  {
    work: 'Find the 30,000 uses of a name in it',
    files: () => ({ 'a.ts': typescript(100_000) }),
    request: async ({ stet }) =>
      assert.equal((await stet.locate({ path: 'a.ts', uses: 'sum' })).total, 30_000),
  },
  outlining('Outline a 10 MB `package-lock.json`', 'package-lock.json', () => large.packageLock(10)),
  {
    work: 'Edit three 6 MB tables of numbers at once',
    files: () =>
      Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}.js`, large.numberTable(6) + name])),
    request: ({ stet }) =>
      stet.edit(
        ['a.js', 'b.js', 'c.js'].map((path) => ({ path, oldText: 'first = 1', newText: 'first = 2' })),
      ),
  },
  {
    work: 'A codemod of 2,000 files',
    files: () => modules('ours'),
    request: ({ stet }) => codemodWith(stet),
    worst: 1000,
  },
  {
    work: 'Its undo',
    files: () => modules('ours'),
    setUp: ({ stet }) => codemodWith(stet),
    request: async ({ stet }) => assert.equal((await stet.undo()).documents.length, 2000),
    worst: 1000,
  },
];

function inRepository(folder: string): Heavy[] {
  const names = (readdirSync(folder, { recursive: true }) as string[]).filter(
    (name) =>
      !/(^|[\\/])\.git([\\/]|$)/.test(name) &&
      statSync(join(folder, name), { throwIfNoEntry: false })?.isFile(),
  );
  const [largest] = names
    .filter((name) => /\.[cm]?js$/.test(name))
    .map((name) => ({ name, size: statSync(join(folder, name)).size }))
    .sort((a, b) => b.size - a.size);
  const copy = (box) => cpSync(folder, box.root, { recursive: true, verbatimSymlinks: true });
  return [
    {
      work: `Read line 1 of a real ${mb(largest.size)} JavaScript file`,
      files: () => ({}),
      setUp: (box) => cpSync(join(folder, largest.name), box.path('a.js')),
      request: ({ stet }) => stet.read({ path: 'a.js', lines: [1, 1] }),
    },
    {
      work: `The first \`stet/changes\` in a real repository of ${count(names.length)} files`,
      files: () => ({}),
      setUp: copy,
      // It answers before every folder is watched, so this goes on until a change in the deepest one is heard.
      async request(box) {
        const { cursor } = await box.stet.changes();
        const depth = (name) => name.split(/[\\/]/).length;
        box.write(names.toSorted((a, b) => depth(b) - depth(a))[0], 'changed\n');
        assert.equal((await box.stet.changes({ cursor, waitMs: 120_000 })).changes.length, 1);
      },
    },
  ];
}

function measure({ work, files, setUp, request, worst = 250 }: Heavy): Promise<Row> {
  return inSandbox({ ...files(), 'small.txt': 'one line\n' }, async (box) => {
    await setUp?.(box);
    const bystander = box.client({ name: 'bystander' });
    const read = () => bystander.read({ path: 'small.txt' });
    await read();
    const waits: number[] = [];
    let over = false;
    // What a request leaves to do, such as freeing its trees, holds others up too.
    const taken = time(() => request(box)).finally(() => setTimeout(() => (over = true), 1000));
    for (; !over; await sleep(PAUSE_MS)) waits.push(await time(read));
    const [p99, longest] = [quantile(waits, 0.99), Math.max(...waits)];
    await sleep(9000);
    const { memory } = await bystander.status();
    return {
      work: `${work} (${ms(await taken)})`,
      measured: `99% within ${ms(p99)}, at worst ${ms(longest)}; ${mb(memory)} ten seconds later`,
      target: `< 50 ms, < ${ms(worst)}; < 400 MB`,
      holds: p99 < 50 && longest < worst && memory < MEMORY,
    };
  });
}

export async function* stalls(): AsyncGenerator<Row> {
  for (const heavy of generated) yield await measure(heavy);
  const repository = process.env.STET_BENCH_REPOSITORY;
  if (repository) for (const heavy of inRepository(repository)) yield await measure(heavy);
  else
    yield {
      work: 'Stalls in a real repository',
      measured: 'not run: set STET_BENCH_REPOSITORY to its folder',
    };
}

export async function* codemod(): AsyncGenerator<Row> {
  const [ours, theirs, undo] = await timeCodemod('exchange(…)');
  const beside = (ours, theirs) => `${ms(ours)}; ast-grep -U ${ms(theirs)}; ${times(ours / theirs)}`;
  yield {
    work: 'A cold codemod of 2,000 files',
    measured: beside(ours, theirs),
    target: '≤ 2,400 ms',
    holds: ours <= 2400,
  };
  yield { work: 'Its undo', measured: ms(undo) };
  const [adding, peer] = await timeCodemod('exchange(1, …)');
  yield { work: 'The same, adding an argument too', measured: beside(adding, peer) };
}

/** The medians of stet's time, ast-grep's, and the undo's. */
async function timeCodemod(newText: string): Promise<number[]> {
  const program = astGrep();
  const samples: number[][] = [];
  for (let round = 0; round < 5; round++) {
    await inSandbox({ ...modules('ours'), ...modules('theirs') }, async (box) => {
      await box.stet.status();
      const ours = await time(() => codemodWith(box.stet, newText));
      const rewrite = ['run', '-p', 'convert1($$$A)', '-r', newText.replace('…', () => '$$$A'), '-U', '.'];
      const theirs = await time(() => run(program, rewrite, box.path('theirs')));
      assert.deepEqual(box.tree(box.path('ours')), box.tree(box.path('theirs')));
      samples.push([ours, theirs, await time(() => box.stet.undo())]);
      assert.equal(box.text('ours/d0/0.ts'), typescript(50));
    });
  }
  return [0, 1, 2].map((i) => median(samples.map((sample) => sample[i])));
}
