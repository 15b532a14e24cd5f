// Known edits to real files, misquoted. STET_SEED picks another run.
// STET_EDITS sets how many, and measures on installed libraries in place of the fixed inputs.
import { expect, test } from 'vitest';
import { render } from '../../../server/protocol/message.ts';
import { locateMeant } from '../../../server/operations/locate.ts';
import { quoteTarget } from '../../../server/operations/quote/target.ts';
import { Refusal } from '../../../server/operations/refusal.ts';
import { applyChanges, overlaps } from '../../../server/text/changes.ts';
import { grammars, locating } from '../../support/operate.ts';
import { seeded, trialCount } from '../../support/random.ts';
import { editsOf, fixedInputs, installedInputs, sideOf, SPOILERS } from '../../support/spoil.ts';

const EDITS = Number(process.env.STET_EDITS ?? trialCount(1000));
const PER_FILE = Math.min(100, EDITS / 50);
/** One misquoted name, number or operator is tried for this many spoiled edits. */
const PER_MISQUOTE = 4;

async function edit(source, step) {
  const matches = await locateMeant(source, step, locating);
  if (matches instanceof Refusal) return matches;
  const [plan] = quoteTarget.change(source, [{ match: matches[0], step }]);
  return plan instanceof Refusal ? plan : applyChanges(source.text, plan.changes);
}

function spoil(source, known, random) {
  const name = random.pick(Object.keys(SPOILERS));
  const { lines = (same) => same, text = (same) => same, languages } = SPOILERS[name];
  if (languages && !languages.includes(source.language.id)) return undefined;
  const ending = random.pick(['', '', '\n']);
  const [oldText, newText] = (['old', 'new'] as const).map((side) =>
    text(sideOf(lines(known.lines), side) + ending, known.first),
  );
  // A quote that the file holds from a line's first character on is not spoiled, and is spliced as it is.
  const real = sideOf(known.lines, 'old');
  const intact =
    source.text.includes(oldText) &&
    (oldText.startsWith(real) || real.startsWith(oldText) || /^\S/.test(oldText));
  return intact ? undefined : { name, step: { oldText, newText } };
}

test(
  'misquoted edits land as they were meant, and other content is refused',
  { timeout: 60_000 + EDITS * 20 },
  async () => {
    const random = seeded(Number(process.env.STET_SEED ?? 1));
    const folders = process.env.STET_EDITS ? installedInputs() : fixedInputs();
    const tally = { spoiled: 0, landed: 0, misquoted: 0, first: 0 };
    const [wrong, refused] = [[], []];
    while (tally.spoiled < EDITS) {
      const { path, text } = random.pick(random.pick(folders));
      const source = await grammars.open(path, text);
      const next = editsOf(source, random);
      const enough = Math.min(EDITS, tally.spoiled + PER_FILE);
      for (let tries = 0; tries < 40 * PER_FILE && tally.spoiled < enough; tries++) {
        const known = next();
        const spoiled = known && spoil(source, known, random);
        if (!spoiled) continue;
        const newText = sideOf(known.lines, 'new');
        const result = await edit(source, spoiled.step);
        const record = { path, line: known.first, spoiler: spoiled.name, ...spoiled.step };
        tally.spoiled++;
        if (result instanceof Refusal) refused.push({ ...record, problem: render(result.problem) });
        else if (result === applyChanges(source.text, [{ ...known.span, insert: newText }])) tally.landed++;
        else
          wrong.push({
            ...record,
            meant: newText,
            wrote: result.slice(known.span.from, result.length - (source.text.length - known.span.to)),
          });

        if (!known.misquote || tally.misquoted * PER_MISQUOTE > tally.spoiled) continue;
        const miss = await edit(source, { oldText: known.misquote, newText });
        tally.misquoted++;
        if (!(miss instanceof Refusal))
          wrong.push({ path, line: known.first, oldText: known.misquote, newText });
        else if (miss.details.candidates?.[0] && overlaps(miss.details.candidates[0], known.span))
          tally.first++;
        else
          refused.push({ path, line: known.first, oldText: known.misquote, problem: render(miss.problem) });
      }
      source.release();
    }
    if (process.env.STET_EDITS) {
      console.log([...wrong, ...refused].map((record) => JSON.stringify(record)).join('\n'));
      console.log({ ...tally, wrong: wrong.length });
    }
    expect(wrong.slice(0, 5)).toEqual([]);
    expect(tally.landed / tally.spoiled).toBeGreaterThanOrEqual(0.99);
    expect(tally.first / tally.misquoted).toBeGreaterThanOrEqual(0.95);
  },
);
