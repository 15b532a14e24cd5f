// `npx tsx test/bench/pattern-oracle.ts [--seed N] [--language ID]… TRIALS FOLDER…`: the pattern oracle, with that
// many trials for each language. It prints after each round, and no trial is in two rounds.
import { parseArgs } from 'node:util';
import { runPatternOracle } from '../oracle/patterns.ts';
import { sampleFiles } from '../support/corpus.ts';

const FILES = 60;
const ROUND = 1000;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    language: { type: 'string', multiple: true, default: ['typescript', 'python', 'go', 'rust', 'java'] },
  },
});
const [trials, ...folders] = positionals;
const files = sampleFiles(folders, FILES);
for (let skip = 0; skip < Number(trials); skip += ROUND) {
  for (const language of values.language.filter((id) => files.has(id))) {
    const count = Math.min(ROUND, Number(trials) - skip);
    const outcome = await runPatternOracle(language, files.get(language)!, count, {
      seed: Number(values.seed),
      skip,
    });
    const { wrong, refused } = outcome;
    console.log(`${language}: ${outcome.trials} trials, ${wrong.length} wrong, ${refused.length} refused`);
    for (const line of wrong) console.log(`  wrong: ${line}`);
    for (const line of refused) console.log(`  refused: ${line}`);
  }
}
