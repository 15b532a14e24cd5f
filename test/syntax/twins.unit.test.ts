// A language is data: a copy of its data under a new id and new file names must edit just as it does.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Grammars } from '../../server/syntax/grammars.ts';
import { readAsset } from '../support/assets.ts';
import { grammars, operate } from '../support/operate.ts';
import { trialCount } from '../support/random.ts';

const SUFFIX = '-twin';
const twin = (name) => name + SUFFIX;
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object ?? {}).map(([key, value]) => [key, change(value)]));
const withTwinKeys = (rows) => ({
  ...rows,
  ...Object.fromEntries(Object.entries(rows).map(([key, row]) => [twin(key), row])),
});

/** How each data file is copied. The manifest keeps no original row, so nothing can be found by an old id. */
const copies = {
  'grammars/manifest.json': (rows) =>
    rows.map((row) => ({
      ...row,
      id: twin(row.id),
      lexicon: twin(row.lexicon),
      dialect: twin(row.dialect),
      extensions: row.extensions.map(twin),
      filenames: row.filenames?.map(twin),
      guess: row.guess && { ...row.guess, name: row.guess.name.replace(/\$$/, () => `${SUFFIX}$`) },
      fileKinds: mapValues(row.fileKinds, (rule) => ({
        ...rule,
        path: rule.path.replaceAll('$', () => `${SUFFIX}$`),
      })),
    })),
  'grammars/lexicons.json': withTwinKeys,
  'grammars/dialects.json': withTwinKeys,
  'grammars/gaps.json': (gaps) => gaps.map((gap) => ({ ...gap, languages: gap.languages.map(twin) })),
};

const twins = new Grammars((path) => {
  const bytes = readAsset(path.replace(SUFFIX, ''));
  if (bytes && path.endsWith('injections.scm'))
    return Buffer.from(String(bytes).replace(/(?<=^; magics: )\S+/gm, twin));
  return path in copies ? Buffer.from(JSON.stringify(copies[path](JSON.parse(String(bytes))))) : bytes;
});

// A file names the language of a script or a fence by its usual name.
twins.languageNamed = (name) => {
  const named = grammars.languageNamed(name);
  return named && twins.languages.find(({ id }) => id === twin(named.id));
};

/** Line endings, sequences, copies, renames, whole files and malformed requests are the daemon's work in every language. */
const needsDaemon = ({ before, sequential, edit, edits = [edit], expect: wanted }) =>
  before === undefined ||
  /[\r\ufeff]/.test(before + wanted.after) ||
  sequential ||
  edits.some((one) => one?.from || one?.rename || /\*\*\* (?:Add|Delete) File/.test(one?.patch)) ||
  [wanted.refuse].flat().includes('invalid-params');

const shown = ({ text, notes, refusal }) => JSON.stringify({ text, notes, refusal });

const cases = readdirSync('test/cases')
  .filter((name) => name.endsWith('.jsonl'))
  .flatMap((name) => readFileSync(`test/cases/${name}`, 'utf8').split('\n').filter(Boolean))
  .map((line) => JSON.parse(line))
  .filter((each) => !needsDaemon(each));
const languageOf = ({ path, before }) => grammars.languageOf(path, before).id;

test.each([...new Set(cases.map(languageOf))])('the twin of %s passes its cases', async (id) => {
  const own = cases.filter((one) => languageOf(one) === id);
  for (const each of own.slice(0, trialCount(own.length))) {
    const { path, before, force } = each;
    const edits = each.edits ?? [each.edit];
    const twinEdits = edits.map((edit) =>
      edit.patch === undefined ? edit : { ...edit, patch: edit.patch.replaceAll(path, twin(path)) },
    );
    expect(twins.languageOf(twin(path), before).id).toBe(twin(id));
    const outcome = await operate(twin(path), before, twinEdits, { force, using: twins });
    // The daemon's run of the cases judges the original. Equal notes and refusals carry that over to the twin.
    const original = await operate(path, before, edits, { force });
    expect.soft(shown(outcome).replaceAll(SUFFIX, ''), each.id).toBe(shown(original));
    if (each.expect.after !== undefined) expect.soft(outcome.text, each.id).toBe(each.expect.after);
  }
});
