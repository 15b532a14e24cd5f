// `npx tsx test/bench/pattern-oracle.ts TRIALS FOLDER…`: the pattern oracle, with that many trials for each language.
import { runPatternOracle } from '../oracle/patterns.ts';
import { sampleFiles } from '../support/corpus.ts';

const FILES = 60;
const [trials, ...folders] = process.argv.slice(2);
const files = sampleFiles(folders, FILES);
for (const language of ['typescript', 'python', 'go', 'rust', 'java'].filter((id) => files.has(id))) {
  const {
    trials: made,
    wrong,
    refused,
  } = await runPatternOracle(language, files.get(language)!, Number(trials));
  console.log(`${language}: ${made} trials, ${wrong.length} wrong, ${refused.length} refused`);
  for (const line of wrong) console.log(`  wrong: ${line}`);
  for (const line of refused) console.log(`  refused: ${line}`);
}
