// Measures the syntax guard on real code: npx tsx test/bench/false-refusals.ts FOLDER...
// FILES sets how many files of each language are read, and VERBOSE shows each false refusal.
import { checkSyntax } from '../../server/operations/guards/syntax.ts';
import { coversLines } from '../../server/operations/indent/placement.ts';
import { Refusal } from '../../server/operations/refusal.ts';
import { allDeclarations } from '../../server/syntax/code/declarations.ts';
import { tokensIn } from '../../server/syntax/tokens.ts';
import { invert } from '../../server/text/changes.ts';
import { sampleFiles } from '../support/corpus.ts';
import { grammars } from '../support/operate.ts';
import { seeded } from '../support/random.ts';

const EDITS_PER_FILE = 6;
const random = seeded(2).next;
const some = (items, count) =>
  items
    .map((item) => ({ item, order: random() }))
    .sort((a, b) => a.order - b.order)
    .slice(0, count)
    .map(({ item }) => item);

function refusalOf(before, change) {
  const after = before.edited([change]);
  const verdict = checkSyntax(before, after, [change]);
  after.release();
  return verdict instanceof Refusal ? verdict : undefined;
}

/** Cuts a declaration out of a valid file, and asks the guard about putting it back. */
function reinsert(source, lines) {
  const cut = [{ ...lines, insert: '' }];
  const without = source.edited(cut);
  const refusal = refusalOf(without, invert(source.text, cut)[0]);
  without.release();
  return refusal;
}

/** Drops one bracket, or the last quote of a string. */
function damage(source, span) {
  const tokens = tokensIn(source, span).filter(
    ({ kind, text }) =>
      ((kind === 'open' || kind === 'close') && !source.language.loneBrackets?.includes(text)) ||
      (kind === 'string' && /["']$/.test(text)),
  );
  return some(tokens, 1).map(({ to }) => ({ from: to - 1, to, insert: '' }))[0];
}

const share = (part, whole) => `${((100 * part) / Math.max(whole, 1)).toFixed(2)}%`;
console.log(
  '| Language | Files | Showing errors | Insertions | Refused | Broken edits | Caught |\n|---|--:|--:|--:|--:|--:|--:|',
);
for (const [id, files] of sampleFiles(process.argv.slice(2), Number(process.env.FILES ?? 200))) {
  const count = { flawed: 0, inserted: 0, refused: 0, broken: 0, caught: 0 };
  for (const { path, text } of files) {
    const source = await grammars.open(path, text);
    if (source.tree?.rootNode.hasError) count.flawed++;
    const ownLines = allDeclarations(source).filter((one) => !one.statement && coversLines(source, one));
    for (const [i, declaration] of some(ownLines, EDITS_PER_FILE).entries()) {
      const refusal = reinsert(source, source.lines.around(declaration));
      count.inserted++;
      if (refusal) count.refused++;
      if (refusal && process.env.VERBOSE) console.error(path, refusal.problem);
      const change = i < 2 && damage(source, declaration);
      if (change) count.broken++;
      if (change && refusalOf(source, change)) count.caught++;
    }
    source.release();
  }
  const { flawed, inserted, refused, broken, caught } = count;
  console.log(
    `| ${id} | ${files.length} | ${flawed} | ${inserted} | ${share(refused, inserted)} | ${broken} | ${share(caught, broken)} |`,
  );
}
