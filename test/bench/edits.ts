// Warm edits, and what a miss costs.
import assert from 'node:assert/strict';
import { refusal } from '../support/sandbox.ts';
import { markdown, table, typescript } from './corpus.ts';
import { count, inSandbox, ms, race, run, times, type Row } from './measure.ts';
import { astGrep, filesystemClient } from './peers.ts';

export async function* oneLine(): AsyncGenerator<Row> {
  for (const [lines, most] of [
    [1000, 1.3],
    [10_000, 0.7],
    [100_000, 0.4],
  ]) {
    yield await inSandbox(
      { 'ours/a.ts': typescript(lines), 'theirs/a.ts': typescript(lines) },
      async (box) => {
        const peer = await filesystemClient(box.path('theirs'));
        const edit = (round) => {
          const name = `limit${(round * 37) % (lines / 10)}`;
          const pass = Math.floor(round / (lines / 10));
          return { oldText: `const ${name} = ${1000 + pass};`, newText: `const ${name} = ${1001 + pass};` };
        };
        const [ours, theirs] = await race(lines > 10_000 ? 40 : 200, lines > 10_000 ? 10 : 100, [
          (round) => box.stet.edit({ path: 'ours/a.ts', ...edit(round) }),
          (round) =>
            peer.callTool({
              name: 'edit_file',
              arguments: { path: box.path('theirs/a.ts'), edits: [edit(round)] },
            }),
        ]);
        await peer.close();
        assert(
          box.text('ours/a.ts') === box.text('theirs/a.ts') && box.text('ours/a.ts') !== typescript(lines),
        );
        const work = `Warm one-line edit, ${count(lines)} lines`;
        return {
          work,
          measured: `${ms(ours)}; MCP filesystem ${ms(theirs)}; ${times(ours / theirs)}`,
          target: `≤ ${most}×${lines === 1000 ? ', < 10 ms' : ''}`,
          holds: ours / theirs <= most && (lines > 1000 || ours < 10),
        };
      },
    );
  }
}

export async function* rewrite(): AsyncGenerator<Row> {
  const program = astGrep();
  yield await inSandbox(
    { 'ours/a.ts': typescript(10_000), 'theirs/a.ts': typescript(10_000) },
    async (box) => {
      const [ours, theirs] = await race(40, 100, [
        (round) =>
          box.stet.edit({ path: 'ours/a.ts', pattern: `convert${round * 7}(…)`, newText: 'exchange(…)' }),
        (round) =>
          run(
            program,
            ['run', '-p', `convert${round * 7}($$$A)`, '-r', 'exchange($$$A)', '-U', 'a.ts'],
            box.path('theirs'),
          ),
      ]);
      assert(
        box.text('ours/a.ts') === box.text('theirs/a.ts') && box.text('ours/a.ts').includes('exchange('),
      );
      return {
        work: 'Warm pattern rewrite, 10,000 lines',
        measured: `${ms(ours)}; ast-grep ${ms(theirs)}; ${times(theirs / ours)} faster`,
        target: '≥ 8×',
        holds: theirs / ours >= 8,
      };
    },
  );
}

export async function* cells(): AsyncGenerator<Row> {
  for (const [work, text, where] of [
    [
      'a 10,000-line document',
      markdown(10_000),
      (round) => ({ table: `Test ${round * 7}`, row: { ID: 'R-3' } }),
    ],
    [
      'a table of 2,000 rows',
      `# Big\n\n${table(2000)}`,
      (round) => ({ table: 'Big', row: { ID: `R-${round * 31}` } }),
    ],
  ] as any) {
    yield await inSandbox({ 'a.md': text }, async (box) => {
      const [taken] = await race(40, 10, [
        (round) => box.stet.edit({ path: 'a.md', ...where(round), set: { Result: 'passed' } }),
      ]);
      assert.equal(box.text('a.md').split('passed').length, 51);
      return { work: `Warm cell edit, ${work}`, measured: ms(taken), target: '< 25 ms', holds: taken < 25 };
    });
  }
}

export async function* misses(): AsyncGenerator<Row> {
  const taken: number[] = [];
  for (const lines of [10_000, 100_000]) {
    await inSandbox({ 'a.ts': typescript(lines) }, async (box) => {
      const miss = async (round) => {
        const i = 500 + round;
        const oldText = `  const limit${i} = 1000;\n  let sum = 1;\n  for (const order of orders) {`;
        const { data } = await refusal(
          box.stet.edit({ path: 'a.ts', oldText, newText: oldText.replace('sum = 1', 'sum = 2') }),
        );
        assert.equal(data!.candidates![0].enclosing, `total${i}`);
      };
      taken.push((await race(15, 2, [miss]))[0]);
    });
  }
  const measured = `${taken.map(ms).join(' / ')}; ${times(taken[1] / taken[0])}`;
  yield {
    work: 'A miss explained, 10,000 / 100,000 lines',
    measured,
    target: '< 100 ms; about 10×',
    holds: taken[0] < 100 && taken[1] / taken[0] < 12,
  };
}
