// TRIALS=4000 npx tsx test/bench/symbol-oracle.ts FOLDER...
// Deletes, moves and inserts beside symbols, up to TRIALS times a language, and has its own parser judge each result.
import { runSymbolOracle } from '../oracle/symbols.ts';
import { sampleFiles } from '../support/corpus.ts';

const files = sampleFiles(process.argv.slice(2), Number(process.env.FILES ?? 400));
console.log('| Language | Files | Trials | Wrong writes | Refused |\n|---|--:|--:|--:|--:|');
for (const language of ['typescript', 'python', 'go', 'rust', 'java'] as const) {
  const some = files.get(language);
  if (!some) continue;
  const { trials, wrong, refused } = await runSymbolOracle(
    language,
    some,
    Number(process.env.TRIALS ?? 4000),
  );
  console.log(`| ${language} | ${some.length} | ${trials} | ${wrong.length} | ${refused.length} |`);
  for (const line of wrong) console.error(`wrong ${line}`);
  for (const line of refused) console.error(`refused ${line}`);
  if (wrong.length > 0) process.exitCode = 1;
}
