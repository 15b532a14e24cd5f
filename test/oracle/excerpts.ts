// Makes random edits twice, with excerpts and with whole parses alone, and compares all that is answered.
import { Refusal } from '../../server/operations/refusal.ts';
import { checkResult } from '../../server/operations/plan.ts';
import { view } from '../../server/operations/view.ts';
import { render } from '../../server/protocol/message.ts';
import { Source } from '../../server/syntax/source.ts';
import { grammars, operate } from '../support/operate.ts';
import { seeded } from '../support/random.ts';
import { randomChanges, randomRequest } from './random-edits.ts';

/** `inExcerpt` counts the typed edits that passed with no whole parse. */
export async function compareWithWholeParses(path: string, text: string, trials: number, seed: number) {
  const random = seeded(seed);
  const sources = await bothWays(path, text);
  const result = { inExcerpt: 0, differences: [] as unknown[] };
  for (let trial = 0; trial < trials; trial++) {
    const changes = randomChanges(text, random);
    const typed = sources.map((source) => typing(source, changes));
    if (typed[0].inExcerpt) result.inExcerpt++;
    if (typed[0].answer !== typed[1].answer) result.differences.push({ path, changes, typed });
    const edits = randomRequest(text, random);
    if (!edits) continue;
    const rewritten = await answersTo(edits, sources);
    if (rewritten[0] !== rewritten[1]) result.differences.push({ path, edits, rewritten });
  }
  for (const source of grammars.withTrees) source.release();
  return result;
}

/** A text as a source that may be checked in excerpts, and as one that may not. */
export async function bothWays(path: string, text: string): Promise<Source[]> {
  const { language } = await grammars.open(path, text);
  return [language, { ...language, excerpts: false }].map(
    (each) => new Source(path, text, sameRules(each), grammars),
  );
}

export async function answersTo(edits: object[], sources: Source[]): Promise<string[]> {
  const answers: string[] = [];
  for (const opened of sources) {
    const { refusal, ...landed } = await operate(opened.path, opened.text, edits, { opened });
    answers.push(refusal ? render(refusal.problem) : JSON.stringify(landed));
  }
  return answers;
}

/** Queries are compiled once for each object that stands for a language. */
const variants = new Map<string, any>();
function sameRules(language) {
  const key = `${language.id} ${language.excerpts}`;
  return variants.get(key) ?? variants.set(key, language).get(key);
}

function typing(before: Source, changes) {
  const after = before.edited(changes);
  const verdict = checkResult(before, after, changes, false);
  const answer =
    verdict instanceof Refusal ? [verdict.problem] : [...verdict, view('', before, after, changes, 700)];
  const inExcerpt = !after.isParsed;
  after.release();
  return { answer: answer.map((message) => render(message)).join('\n'), inExcerpt };
}
