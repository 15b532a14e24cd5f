// Like files are edited, moved, swapped, replaced and deleted, and any transaction may be undone at any time.
// Each file names itself in its text, so a model knows what every one must hold, wherever it is.
import { expect, test } from 'vitest';
import { StetError } from '../../../server/client/index.ts';
import { seeded } from '../../support/random.ts';
import { sandbox } from '../../support/sandbox.ts';

const PATHS = ['a.yaml', 'b.yaml', 'c.yaml', 'sub/d.yaml', 'sub/e.yaml'];
const KEYS = ['open', 'level'];

/** Each file's fields, by its name. */
type Files = Record<string, Record<string, string>>;

const print = (name, fields) => `name: ${name}\n${KEYS.map((key) => `${key}: ${fields[key]}\n`).join('')}`;

function filesOf(tree: Record<string, string>): Files {
  const all = Object.values(tree).map((text) =>
    Object.fromEntries(text.match(/.+/g)!.map((line) => line.split(': '))),
  );
  const files = Object.fromEntries(all.map(({ name, ...fields }) => [name, fields]));
  expect(Object.keys(files)).toHaveLength(all.length);
  return files;
}

/** `now`, less the changes from `before` to `after`. Nothing if that would lose a later change. */
function undone(before: Files, after: Files, now: Files): Files | undefined {
  const wanted = structuredClone(now);
  for (const name of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const changed = KEYS.filter((key) => before[name]?.[key] !== after[name]?.[key]);
    const isLost = (key) => ![before, after].some((files) => files[name]?.[key] === now[name]?.[key]);
    if (changed.some(isLost)) return undefined;
    if (!before[name]) delete wanted[name];
    else for (const key of changed) wanted[name] = { ...wanted[name], [key]: before[name][key] };
  }
  return wanted;
}

const seeds = process.env.STET_TRIALS ? [...Array(Number(process.env.STET_TRIALS)).keys()] : [4, 16, 20];

test.each(seeds)('an undo changes the files that its transaction changed, or refuses (%i)', async (seed) => {
  const { below, pick } = seeded(seed);
  let made = 0;
  const fresh = () => print(`file${made++}`, { open: below(2), level: below(2) });
  const box = sandbox(Object.fromEntries(PATHS.slice(0, 3).map((path) => [path, fresh()])));
  const stet = box.client({ daemon: false });
  const past: { id: string; before: Files; after: Files }[] = [];
  const log: unknown[] = [];
  let landed = 0;
  for (let step = 0; step < 60; step++) {
    const tree = box.tree();
    const before = filesOf(tree);
    const path = pick(Object.keys(tree)) ?? PATHS[0];
    const other = pick(PATHS.filter((one) => one !== path));
    const set = (path) => ({ path, symbol: pick(KEYS), value: below(2) });
    const edits = pick([
      [set(path)],
      [set(path), set(other)],
      [{ path, moveTo: other }],
      [set(path), { path, moveTo: other }],
      [
        { path, moveTo: other },
        { path: other, moveTo: path },
      ],
      [
        { path, moveTo: other },
        { path, create: fresh() },
      ],
      [{ path, delete: true }],
      ...(tree[other] ? [] : [[{ path: other, create: fresh() }]]),
    ] as object[][]);
    const target = below(2) === 0 ? pick(past.slice(-6)) : undefined;
    // Bringing back a file that is back already makes a copy of it, which the model cannot name.
    if (target && Object.keys(target.before).some((name) => !target.after[name] && before[name])) continue;
    const request = target ? stet.undo({ transaction: target.id }) : stet.edit({ edits, force: true });
    const id = await request.then(
      ({ transaction }) => transaction,
      (error) => (expect(error).toSatisfy(() => error instanceof StetError && error.reason), undefined),
    );
    if (id !== undefined) log.push(JSON.stringify([id, target?.id ?? edits, box.tree()]));
    const after = filesOf(box.tree());
    if (id === undefined) expect(box.tree()).toEqual(tree);
    else if (target)
      expect(after, log.slice(-8).join('\n')).toEqual(undone(target.before, target.after, before));
    if (id && target) landed++;
    if (id) past.push({ id, before, after });
  }
  expect(landed).toBeGreaterThan(3);
});
