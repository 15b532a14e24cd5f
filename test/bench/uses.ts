// The map and `uses` in a large real repository, which is only read.
import assert from 'node:assert/strict';
import { rgPath } from '@vscode/ripgrep';
import { count, inSandbox, mb, ms, race, run, times, type Row } from './measure.ts';

/** A name is rare if it is in at most this many files. */
const RARE = 10;

export async function* uses(): AsyncGenerator<Row> {
  const root = process.env.STET_BENCH_REPOSITORY;
  if (!root) {
    yield { work: 'The map and uses', measured: 'not run: set STET_BENCH_REPOSITORY to a large repository' };
    return;
  }
  const filesWith = async (name: string) =>
    (await run(rgPath, ['--hidden', '--glob=!.git', '-lwF', name, '.'], root)).stdout
      .split('\n')
      .filter(Boolean);
  yield* await inSandbox({}, async (box) => {
    const stet = box.client({ root });
    try {
      let map: any;
      const outline = async () => (map = await stet.outline());
      await stet.status();
      const [cold] = await race(5, 0, [outline], () => stet.stopDaemon().then(() => stet.status()));
      const [warm] = await race(9, 1, [outline]);
      const files = (await stet.locate({ glob: '**', limit: 1 })).total;

      // Of the names on the map, the least used that is rare.
      const names = map.documents.flatMap(({ items = [] }) => items.map(({ name }) => name)).reverse();
      let name = '';
      for (name of names) if (/^\w{12,}$/.test(name) && (await filesWith(name)).length <= RARE) break;
      let found = 0;
      const ours = async () => (found = (await stet.locate({ uses: name })).total);
      const [taken, peer] = await race(9, 2, [ours, () => filesWith(name)]);
      assert.ok(found > 1, `${name} has no use.`);
      const { memory } = await stet.status();
      return [
        {
          work: `The map of a real repository of ${count(files)} files`,
          measured: `warm ${ms(warm)}, cold ${ms(cold)}`,
          target: '< 1 s and < 3 s',
          holds: warm < 1000 && cold < 3000,
        },
        {
          work: `Warm \`uses\` of \`${name}\` in it: ${found} identifiers`,
          measured: `${ms(taken)}; ripgrep ${ms(peer)}; ${times(taken / peer)}`,
          target: '≤ 2×',
          holds: taken <= 2 * peer,
        },
        {
          work: 'Memory after both',
          measured: mb(memory),
          target: '< 300 MB',
          holds: memory < 300 * 2 ** 20,
        },
      ];
    } finally {
      await stet.stopDaemon();
    }
  });
}
