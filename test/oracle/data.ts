// Sets, adds and deletes random values of data files, and has each format's own parser say what changed.
import { execFileSync } from 'node:child_process';
import { isDeepStrictEqual, parseEnv } from 'node:util';
import { runInNewContext } from 'node:vm';
import { render } from '../../server/protocol/message.ts';
import { extendPath } from '../../server/syntax/data/path.ts';
import { operate } from '../support/operate.ts';

const TEXTS = [
  'plain',
  'two words',
  'a,b;c',
  'say "hi"',
  "it's",
  'a#b',
  'x: y=z',
  'C:\\new',
  'é✓',
  '$HOME',
  '007',
  'a\nb',
  '<&>',
];
const run = (program, args, input) =>
  execFileSync(program, args, { input, encoding: 'utf8', maxBuffer: 2 ** 29 });

function orNull(read) {
  try {
    return JSON.parse(JSON.stringify(read()));
  } catch {
    return null;
  }
}

/** The value of each text, or null where the parser rejects it. */
function readAll(format, texts) {
  if (texts.length === 0) return [];
  if (format === 'env') return texts.map((text) => orNull(() => parseEnv(text)));
  // JSON5 is a subset of JavaScript.
  if (format === 'json5')
    return texts.map((text) => orNull(() => runInNewContext(`(${text}\n)`, {}, { timeout: 10_000 })));
  if (format !== 'properties')
    return JSON.parse(
      run(
        'python3',
        ['test/oracle/programs/python/data.py'],
        JSON.stringify(texts.map((text) => [format, text])),
      ),
    );
  const lines = texts.map((text) => `${Buffer.from(text).toString('base64')}\n`).join('');
  return run('java', ['test/oracle/programs/java/ReadProperties.java'], lines)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

function leavesOf(value, path: any[] = []) {
  if (typeof value !== 'object' || value === null) return [path];
  const steps = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
  return steps.flatMap((step) => leavesOf(value[step], [...path, step]));
}

/** Each of these two gives one random edit, with the value that must come of it and the one that it takes away. */
function pickRowEdit(value, action, text, { pick, below }) {
  const [header = [], ...rows] = value;
  const column = pick(header);
  const id = header.indexOf(column);
  const row = 1 + below(rows.length);
  if (!column?.trim() || id !== header.lastIndexOf(column) || !(value[row]?.length > id)) return undefined;
  const wanted = structuredClone(value);
  if (action === 'delete') wanted.splice(row, 1);
  else if (action === 'add') wanted.push(header.map((_, i) => (i === id ? text : '')));
  else wanted[row][id] = text;
  const edits = {
    set: { row, column, value: text },
    add: { addRow: { [column]: text } },
    delete: { row, delete: true },
  };
  return {
    edit: { table: '', ...edits[action] },
    wanted,
    old: action === 'delete' ? value[row].join() : value[row][id],
  };
}

function pickKeyEdit(format, value, action, text, { pick }) {
  // Python rejects a namespace with a space in it.
  const path = pick(leavesOf(value).filter((steps) => !String(steps.at(-1)).startsWith('@xmlns')));
  if (!path || path.length < (format === 'yaml' ? 2 : 1)) return undefined;
  const wanted = structuredClone(value);
  const parent = path.slice(0, -1).reduce((inner, step) => inner[step], wanted);
  // An emptied collection, and a list in XML, have no one spelling for the oracle to expect.
  const done = Array.isArray(parent) || Object.keys(parent).length < 2 ? 'set' : action;
  if (done === 'add') path[path.length - 1] = format === 'xml' ? '@added' : 'added';
  const old = parent[path.at(-1)];
  if (done === 'delete') delete parent[path.at(-1)];
  else parent[path.at(-1)] = text;
  const steps = { yaml: path.slice(1), xml: path.toSpliced(1, 1) }[format] ?? path;
  const target = {
    symbol: steps.reduce(extendPath, ''),
    ...(format === 'yaml' && { document: path[0] + 1 }),
  };
  return { edit: { ...target, ...(done === 'delete' ? { delete: true } : { value: text }) }, wanted, old };
}

/** What `before` has between the start and the end that it shares with `after`. */
function lostText(before, after) {
  let head = 0;
  while (head < before.length && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < Math.min(before.length, after.length) && before.at(-1 - tail) === after.at(-1 - tail))
    tail++;
  return before.slice(head, before.length - tail);
}

/** A value that is set or added takes away no more than the old one's text, which escapes and indents may lengthen. */
function takesTooMuch({ text, after, edit, old = '' }) {
  const lost = lostText(text, after);
  const words = String(old).split(/\s+/).length;
  if (edit.delete) return lost.split('\n').filter((line) => line.trim()).length > words + 2;
  const solid = (piece) => piece.replace(/\\u\w{4}|&#?\w+;|\\.|[^a-z\d]/gi, '').length;
  return (
    edit.value !== undefined &&
    typeof old === 'string' &&
    solid(lost) > old.replace(/[^a-z\d]/gi, '').length + 'CDATA'.length
  );
}

/** `files` are `{path, text}` of one format, with `\n` endings. */
export async function judgeData(format, files, editsEach, random) {
  const values = readAll(
    format,
    files.map(({ text }) => text),
  );
  const tally = { files: values.filter(Boolean).length, right: 0, refused: [] as any[], wrong: [] as any[] };
  const landed: any[] = [];
  for (const [i, { path, text }] of files.entries())
    for (let round = 0; values[i] && round < editsEach; round++) {
      const asked = [
        values[i],
        random.pick(['set', 'set', 'add', 'delete']),
        random.pick(TEXTS),
        random,
      ] as const;
      const picked =
        format === 'csv' || format === 'tsv' ? pickRowEdit(...asked) : pickKeyEdit(format, ...asked);
      if (!picked) continue;
      const { refusal, text: after } = await operate(path, text, picked.edit);
      if (refusal) tally.refused.push({ path, edit: picked.edit, why: render(refusal.problem) });
      else landed.push({ ...picked, path, text, after });
    }
  const results = readAll(
    format,
    landed.map(({ after }) => after),
  );
  for (const [i, each] of landed.entries()) {
    const { path, edit, text, after, wanted } = each;
    const same = isDeepStrictEqual(results[i], wanted);
    if (same && !takesTooMuch(each)) tally.right++;
    else tally.wrong.push({ path, edit, same, lost: lostText(text, after), written: lostText(after, text) });
  }
  return tally;
}
