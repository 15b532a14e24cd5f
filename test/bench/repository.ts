// Searching a large real repository, beside ripgrep. STET_BENCH_REPOSITORY names its folder, which is only read,
// and STET_BENCH_NAME a function that few of its files mention.
import assert from 'node:assert/strict';
import { rgPath } from '@vscode/ripgrep';
import { count, inSandbox, mb, ms, race, run, times, type Row } from './measure.ts';

export async function* repository(): AsyncGenerator<Row> {
  const { STET_BENCH_REPOSITORY: root, STET_BENCH_NAME: name = 'isReferencedIdentifier' } = process.env;
  if (!root)
    return yield { work: 'Search of a large repository', measured: 'not run: set STET_BENCH_REPOSITORY' };
  yield* await inSandbox({}, async (box) => {
    const stet = box.client({ root, readOnly: true });
    const ripgrep = (...args) => run(rgPath, ['--no-config', '--hidden', '--glob=!.git', ...args, '.'], root);
    const restart = () => stet.stopDaemon().then(() => stet.status());
    const rows: Row[] = [];
    let peak = 0;
    try {
      const { total: files } = await stet.locate({ glob: '**', limit: 1 });
      const regex = `${name}\\(\\w*\\)`;
      for (const [kind, target, args] of [
        ['regex', { regex }, [regex]],
        ['text', { oldText: name }, ['--fixed-strings', name]],
        ['text in any case', { oldText: name, ignoreCase: true }, ['--fixed-strings', '--ignore-case', name]],
        ['symbol', { symbol: name }, ['--word-regexp', name]],
      ] as const) {
        const { total } = await stet.locate(target);
        const { stdout } = await ripgrep('--only-matching', ...args);
        assert(total > 0, `No ${kind} matches ${name}.`);
        if (args[0] !== '--word-regexp') assert.equal(total, stdout.split('\n').length - 1);
        const ours = () => stet.locate(target);
        await restart();
        const [cold] = await race(3, 0, [ours], restart);
        const [warm, peer] = await race(9, 2, [ours, () => ripgrep('--line-number', ...args)]);
        peak = Math.max(peak, (await stet.status()).memory);
        rows.push({
          work: `Search of a repository of ${count(files)} files by ${kind}: ${count(total)} ${total === 1 ? 'match' : 'matches'}`,
          measured: `warm ${ms(warm)}, cold ${ms(cold)}; ripgrep ${ms(peer)}; ${times(warm / peer)}`,
          target: '≤ 2× warm',
          holds: warm / peer <= 2,
        });
      }
    } finally {
      await stet.stopDaemon();
    }
    const memory = { measured: mb(peak), target: '< 300 MB', holds: peak < 300 * 2 ** 20 };
    return [...rows, { work: 'Memory, the most after any of those searches', ...memory }];
  });
}
