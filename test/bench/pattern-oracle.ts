// `npx tsx test/bench/pattern-oracle.ts [--seed N] [--language ID]… TRIALS FOLDER…`: the pattern oracle, with that
// many trials for each language. It prints the totals after each round, and no trial is in two rounds.
// With no folder, the code is generated.
import { parseArgs } from 'node:util';
import { generatedFiles } from '../oracle/generated.ts';
import { runPatternOracle } from '../oracle/patterns.ts';
import { sampleFiles } from '../support/corpus.ts';

const FILES = 100;
const ROUND = 2000;
const LEAST = 50;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    language: { type: 'string', multiple: true, default: ['typescript', 'python', 'go', 'rust', 'java'] },
  },
});
const [wanted, ...folders] = positionals;
const files =
  folders.length > 0
    ? sampleFiles(folders, FILES)
    : new Map(values.language.map((id) => [id, generatedFiles(id, Number(wanted) / 2, Number(values.seed))]));
for (const language of values.language.filter((id) => files.has(id))) {
  const total = { trials: 0, wrong: 0, refused: 0 };
  // A change that the language does not allow is no trial, so a round may fall short.
  for (let skip = 0; total.trials < Number(wanted);) {
    const count = Math.min(ROUND, Math.max(LEAST, Number(wanted) - total.trials));
    const options = { seed: Number(values.seed), skip };
    const { trials, wrong, refused } = await runPatternOracle(language, files.get(language)!, count, options);
    if (trials === 0) break;
    skip += count;
    total.trials += trials;
    total.wrong += wrong.length;
    total.refused += refused.length;
    for (const line of wrong) console.log(`  wrong: ${line}`);
    for (const line of refused) console.log(`  refused: ${line}`);
    console.log(`${language}: ${total.trials} trials, ${total.wrong} wrong, ${total.refused} refused`);
    if (wrong.length > 0) process.exitCode = 1;
  }
}
