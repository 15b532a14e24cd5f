// A transaction of several changes is undone after others have changed and reordered the file. The model is a list
// of named blocks. STET_TRIALS=20000 makes the full run.
import { expect, test } from 'vitest';
import { mergeLines } from '../../server/operations/merge.ts';
import { grammars } from '../support/operate.ts';
import { seeded, trialCount } from '../support/random.ts';

type Fields = [string, string][];
type Model = { name: string; fields: Fields }[];

const each = (fields, line) => fields.map(([key, value]) => `${line(key, value)}\n`).join('');
const blocks = (print) => (model: Model) => model.map(({ name, fields }) => print(name, fields)).join('');
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const formats: Record<string, (model: Model) => string> = {
  'map.yaml': blocks((name, fields) => `${name}:\n${each(fields, (k, v) => `  ${k}: ${v}`)}`),
  'documents.yaml': blocks(
    (name, fields) =>
      `---\nkind: Deployment\nmetadata:\n  name: ${name}\nspec:\n${each(fields, (k, v) => `  ${k}: ${v}`)}`,
  ),
  'map.json': (model) => json(Object.fromEntries(model.map((b) => [b.name, Object.fromEntries(b.fields)]))),
  'list.json': (model) => json(model.map(({ name, fields }) => ({ name, ...Object.fromEntries(fields) }))),
  'tables.toml': blocks((name, fields) => `[${name}]\n${each(fields, (k, v) => `${k} = ${v}`)}\n`),
  'subtables.toml': blocks(
    (name, fields) => `[[app]]\nname = "${name}"\n\n[app.limits]\n${each(fields, (k, v) => `${k} = ${v}`)}\n`,
  ),
  'methods.go': blocks(
    (name, fields) => `func (s *${name}) Run() {\n${each(fields, (k, v) => `\ts.${k} = ${v}`)}}\n\n`,
  ),
  'routes.py': blocks(
    (name, fields) => `@route("/${name}")\ndef _():\n${each(fields, (k, v) => `    ${k} = ${v}`)}\n\n`,
  ),
  'Allman.cs': blocks(
    (name, fields) => `class ${name}\n{\n${each(fields, (k, v) => `    int ${k} = ${v};`)}}\n`,
  ),
  'sections.md': blocks(
    (name, fields) => `# ${name}\n\n## Settings\n\n${each(fields, (k, v) => `| ${k} | ${v} |`)}\n`,
  ),
  Dockerfile: blocks((name, fields) => `FROM base AS ${name}\n${each(fields, (k, v) => `ENV ${k}=${v}`)}\n`),
  'comments.sh': blocks((name, fields) => `# ${name}\n${each(fields, (k, v) => `set ${k} to ${v}`)}\n`),
  'items.xml': (model) =>
    `<all>\n${blocks((name, fields) => `  <item>\n    <id>${name}</id>\n${each(fields, (k, v) => `    <${k}>${v}</${k}>`)}  </item>\n`)(model)}</all>\n`,
};
const KEYS = ['open', 'copies', 'level', 'cache'];
const NAMES = 'web admin api jobs mail search auth files queue cron docs chat feed keys logs maps'.split(' ');

function trial(seed: number) {
  const { below, pick } = seeded(seed);
  const path = pick(Object.keys(formats));
  const unused = [...NAMES];
  const fields = (): Fields =>
    KEYS.filter((_, i) => i < 2 || below(3) > 0).map((key) => [key, `${below(3)}`]);
  const fresh = () => ({ name: unused.splice(below(unused.length), 1)[0], fields: fields() });
  const base: Model = Array.from({ length: 3 + below(4) }, fresh);
  // The undo changes one field in some blocks, or removes them.
  const undone = new Map<string, { key: string; change: (field: [string, string]) => Fields } | undefined>();
  for (let n = 1 + below(3); n > 0; n--) {
    const { name, fields } = pick(base);
    const change = pick([
      ([key, value]): Fields => [[key, `${(Number(value) + 1) % 3}`]],
      (): Fields => [],
      (field): Fields => [field, ['extra', '1']],
      undefined,
    ]);
    undone.set(name, change && { key: pick(fields)[0], change });
  }
  const undo = (model: Model): Model =>
    model.flatMap((block) => {
      const how = undone.get(block.name);
      if (!how) return undone.has(block.name) ? [] : [block];
      return [
        { ...block, fields: block.fields.flatMap((one) => (one[0] === how.key ? how.change(one) : [one])) },
      ];
    });
  /** A change of a field that the undo leaves alone. */
  const touched = (block: Model[number]): Model[number] => {
    const { name, fields } = block;
    const at = below(fields.length);
    if (fields[at][0] === undone.get(name)?.key) return block;
    const isAdded = below(2) === 0 && !fields.some(([key]) => key === 'late');
    return {
      name,
      fields: isAdded ? fields.toSpliced(at + 1, 0, ['late', '1']) : fields.with(at, [fields[at][0], '9']),
    };
  };
  let theirs = base;
  for (let steps = 1 + below(3); steps > 0 && theirs.length > 1; steps--) {
    const i = below(theirs.length);
    const block = theirs[i];
    const rest = theirs.toSpliced(i, 1);
    const isFree = !undone.has(block.name);
    theirs = pick([
      () => theirs.toSpliced(below(theirs.length + 1), 0, { ...fresh(), fields: pick(base).fields }),
      () => rest.toSpliced(below(theirs.length), 0, block),
      () => theirs.toSorted((a, b) => a.name.localeCompare(b.name)),
      () => (isFree ? rest : theirs),
      () => theirs.with(i, touched(block)),
      () => (isFree ? theirs.with(i, { ...block, fields: fields() }) : theirs),
    ])();
  }
  const [old, ours, now, wanted] = [base, undo(base), theirs, undo(theirs)].map(formats[path]);
  const losesTheirs = theirs.some(
    (block) => undone.has(block.name) && !undone.get(block.name) && !base.includes(block),
  );
  return { path, base: old, ours, theirs: now, wanted: losesTheirs ? undefined : wanted };
}

/** Seeds of cases that the short run would miss. */
const RARE = [1067, 1245, 1884, 3056, 4297, 15050];
const trials = Number(process.env.STET_TRIALS ?? trialCount(1000));

test('each change goes to its own block, or the undo refuses', { timeout: 600_000 }, async () => {
  const wrong: unknown[] = [];
  const missed: Record<string, number> = {};
  let landed = 0;
  for (const seed of [...Array(trials).keys(), ...RARE]) {
    const { path, base, ours, theirs, wanted } = trial(seed);
    const source = await grammars.open(path, base);
    const merged = mergeLines(source, ours, source.withText(theirs));
    for (const parsed of grammars.withTrees) parsed.release();
    if (!('text' in merged)) missed[path] = (missed[path] ?? 0) + 1;
    else if (merged.text === wanted) landed++;
    else wrong.push(JSON.stringify({ seed, path, base, ours, theirs, wanted, got: merged.text }));
  }
  if (process.env.STET_TRIALS)
    console.log(`${wrong.length} wrong; ${landed} of ${trials + RARE.length} landed`, missed);
  expect(wrong.slice(0, 4)).toEqual([]);
  expect(landed / (trials + RARE.length)).toBeGreaterThan(0.8);
});
