// `npx tsx test/bench/found-uses.ts FOLDER…`: how many identifiers `uses` finds, judged by each language's own parser.
import { compareUses, LANGUAGES } from '../oracle/identifiers.ts';
import { sampleFiles } from '../support/corpus.ts';
import { count } from './measure.ts';

const sample = sampleFiles(process.argv.slice(2), Number(process.env.FILES ?? 100));
console.log('| Language | Files | Identifiers | Missed | Extra |\n|---|---|---|---|---|');
for (const language of LANGUAGES.filter((id) => sample.has(id))) {
  const { files, identifiers, missed, extra } = await compareUses(language, sample.get(language)!);
  console.log(`| ${language} | ${files} | ${count(identifiers)} | ${missed.length} | ${extra.length} |`);
  if (process.env.VERBOSE) console.error({ missed: [...new Set(missed)], extra: [...new Set(extra)] });
}
