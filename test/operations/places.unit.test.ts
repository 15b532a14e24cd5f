// A model of a file, as named blocks of like lines, says where an undo or a rebase must write.
// STET_TRIALS=20000 makes the full run.
import { describe, expect, test } from 'vitest';
import { mergeLines } from '../../server/operations/merge.ts';
import { Rebase } from '../../server/operations/rebase.ts';
import { applyChanges } from '../../server/text/changes.ts';
import { diffLines } from '../../server/text/diff.ts';
import { grammars } from '../support/operate.ts';
import { seeded, trialCount } from '../support/random.ts';

type Model = { name: string; fields: [string, string][] }[];

const each = (fields, line) => fields.map(([key, value]) => `${line(key, value)}\n`).join('');
const formats: Record<string, (name: string, fields) => string> = {
  'map.yaml': (name, fields) => `${name}:\n${each(fields, (k, v) => `  ${k}: ${v}`)}`,
  'list.yaml': (name, fields) => `- name: ${name}\n${each(fields, (k, v) => `  ${k}: ${v}`)}`,
  'tables.toml': (name, fields) => `[${name}]\n${each(fields, (k, v) => `${k} = ${v}`)}\n`,
  'arrays.toml': (name, fields) => `[[app]]\nname = "${name}"\n${each(fields, (k, v) => `${k} = ${v}`)}`,
  'functions.ts': (name, fields) =>
    `function ${name}() {\n${each(fields, (k, v) => `  const ${k} = ${v};`)}}\n\n`,
  'tests.js': (name, fields) =>
    `test('${name}', () => {\n${each(fields, (k, v) => `  set.${k}(${v});`)}});\n`,
  'functions.py': (name, fields) => `def ${name}():\n${each(fields, (k, v) => `    ${k} = ${v}`)}\n\n`,
  'sections.md': (name, fields) => `## ${name}\n\n${each(fields, (k, v) => `- ${k}: ${v}`)}\n`,
  'flat.txt': (name, fields) => `[${name}]\n${each(fields, (k, v) => `${k}=${v}`)}`,
  'plain.txt': (name, fields) => `host ${name}\n${each(fields, (k, v) => `${k} ${v}`)}\n`,
  'nested.conf': (name, fields) =>
    `server {\n  name ${name};\n  limits {\n${each(fields, (k, v) => `    ${k} ${v};`)}  }\n}\n`,
  'name-last.txt': (name, fields) => `{\n${each(fields, (k, v) => `  ${k}: ${v},`)}  name: ${name},\n},\n`,
};
const KEYS = ['open', 'copies', 'level', 'cache'];
const NAMES = 'web admin api jobs mail search auth files queue cron docs chat'.split(' ');

function trial(seed: number) {
  const { below, pick } = seeded(seed);
  const path = pick(Object.keys(formats));
  const print = (model: Model) => model.map(({ name, fields }) => formats[path](name, fields)).join('');
  const unused = [...NAMES];
  const fresh = () => ({
    name: unused.splice(below(unused.length), 1)[0],
    fields: KEYS.filter((_, i) => i < 2 || below(4) > 0).map((key): [string, string] => [key, `${below(3)}`]),
  });
  const base: Model = Array.from({ length: 2 + below(5) }, fresh);
  const target = pick(base);
  const at = below(target.fields.length);
  const change = pick([
    (fields) => fields.with(at, [fields[at][0], `${(Number(fields[at][1]) + 1) % 3}`]),
    (fields) => fields.with(at, [fields[at][0], '7']),
    (fields) => fields.toSpliced(at, 1),
    (fields) => fields.toSpliced(at + (seed % 2), 0, ['extra', '1']),
  ]);
  const changed = (model: Model) =>
    model.map((block) => (block === target ? { ...block, fields: change(block.fields) } : block));
  let theirs = base;
  for (let steps = 1 + below(4); steps > 0 && theirs.length > 0; steps--) {
    const i = below(theirs.length);
    const block = theirs[i];
    const rest = theirs.toSpliced(i, 1);
    theirs = pick([
      () => theirs.toSpliced(below(theirs.length + 1), 0, fresh()),
      () => theirs.toSpliced(below(theirs.length + 1), 0, { ...fresh(), fields: target.fields }),
      () => rest.toSpliced(below(theirs.length), 0, block),
      () => theirs.toSorted((a, b) => a.name.localeCompare(b.name)),
      () => theirs.toReversed(),
      () => rest,
      () => (block === target ? theirs : theirs.with(i, { ...block, fields: fresh().fields })),
    ])();
  }
  if (seed % 5 === 0) {
    // The whole block goes, as when its insertion is undone.
    const without = (model: Model) => print(model.filter((block) => block !== target));
    const wanted = theirs.includes(target) ? without(theirs) : undefined;
    return {
      path,
      base: print(base),
      ours: without(base),
      theirs: print(theirs),
      wanted,
      block: print([target]),
    };
  }
  const wanted = theirs.includes(target) ? print(changed(theirs)) : undefined;
  return { path, base: print(base), ours: print(changed(base)), theirs: print(theirs), wanted };
}

const ways = {
  undo(base, ours, theirs) {
    const merged = mergeLines(base, ours, theirs);
    return 'text' in merged ? merged.text : undefined;
  },
  rebase(base, ours, theirs, block) {
    const from = base.text.indexOf(block);
    const [change] = block ? [{ from, to: from + block.length, insert: '' }] : diffLines(base.text, ours);
    const span = new Rebase(base, theirs).span(change);
    return span && applyChanges(theirs.text, [{ ...span, insert: change.insert }]);
  },
};

const trials = Number(process.env.STET_TRIALS ?? trialCount(1000));

test.each(Object.keys(ways))(
  '%s writes in the block that was meant, or refuses',
  { timeout: 600_000 },
  async (way) => {
    const wrong: unknown[] = [];
    const missed: Record<string, number> = {};
    let [survived, landed] = [0, 0];
    for (let seed = 0; seed < trials; seed++) {
      const { path, base, ours, theirs, wanted, block } = trial(seed);
      const source = await grammars.open(path, base);
      const got = ways[way](source, ours, source.withText(theirs), block);
      for (const parsed of grammars.withTrees) parsed.release();
      if (got !== undefined && got !== (wanted ?? theirs))
        wrong.push(JSON.stringify({ seed, path, base, ours, theirs, got }));
      if (wanted === undefined) continue;
      survived++;
      if (got === wanted) landed++;
      else missed[path] = (missed[path] ?? 0) + 1;
    }
    if (process.env.STET_TRIALS)
      console.log(`${way}: ${wrong.length} wrong; ${landed} of ${survived} landed`, missed);
    expect(wrong.slice(0, 4)).toEqual([]);
    expect(landed / survived).toBeGreaterThan(0.9);
  },
);

describe('a merge', () => {
  const merge = async (base, ours, theirs) => {
    const source = await grammars.open('a.txt', base);
    return mergeLines(source, ours, source.withText(theirs));
  };

  test('keeps changes to different lines', async () =>
    expect(await merge('a\nb\nc\n', 'A\nb\nc\n', 'a\nB\nc\nd\n')).toEqual({ text: 'A\nB\nc\nd\n' }));

  test('makes a change once if both sides made it', async () =>
    expect(await merge('a\nb\nc\n', 'a\nB\nc\n', 'z\na\nB\nc\n')).toEqual({ text: 'z\na\nB\nc\n' }));

  test('finds a line far down a log of like lines', async () => {
    const log = `${'info: tick\n'.repeat(5000)}info: ours\n${'info: tick\n'.repeat(5000)}`;
    const undone = log.replace('ours', 'first');
    expect(await merge(log, undone, `info: tick\n${log}`)).toEqual({ text: `info: tick\n${undone}` });
  });

  test('names the lines of a conflict', async () =>
    expect(await merge('a\nb\n', 'a\nx\n', 'z\na\ny\n')).toEqual({ conflict: { from: 4, to: 6 } }));

  test.each([
    ['join two lines', 'a\n', 'a\nb\n', 'a\nc'],
    ['leave their line with no head', 'a:\n x\nb:\n y\n', 'a:\n x\n', 'a:\n x\nb:\n y\n z\n'],
    [
      'take a move for two renames',
      'a:\n x\n p\nb:\n x\n p\n',
      'b:\n x\n p\na:\n x\n p\n',
      'a:\n x\n q\nb:\n x\n p\n',
    ],
  ])('does not %s', async (_, base, ours, theirs) =>
    expect(await merge(base, ours, theirs)).toHaveProperty('conflict'),
  );
});
