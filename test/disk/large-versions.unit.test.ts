import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { applyDelta, deltaOf } from '../../server/disk/byte-delta.ts';
import { LargeVersions } from '../../server/disk/large-versions.ts';
import { versionOf } from '../../server/text/content.ts';
import { History } from '../../server/workspace/history/transactions.ts';
import { seeded } from '../support/random.ts';

function folder() {
  const path = fs.mkdtempSync(join(tmpdir(), 'stet-'));
  onTestFinished(() => fs.rmSync(path, { recursive: true, force: true }));
  return path;
}
const sizeOf = (path) =>
  fs.readdirSync(path).reduce((sum, name) => sum + fs.statSync(join(path, name)).size, 0);
const entry = (text) => ({ bytes: Buffer.from(text), version: versionOf(Buffer.from(text)) });
const log = (name, lines = 20_000) =>
  Array.from({ length: lines }, (_, i) => `${name} ${i} ${(i * i) % 977}\n`).join('');
const roomy = { bytes: 1e9, days: 1 };

test('a chain of deltas gives back each text', () => {
  const { below, pick } = seeded(3);
  for (let round = 0; round < 40; round++) {
    let bytes = Buffer.from(pick([log('a', 500), 'same\n'.repeat(900), '']));
    let pieces: Buffer[] = [bytes];
    for (let step = 0; step < 15; step++) {
      const base = bytes;
      for (let edits = below(5); edits > 0; edits--) {
        const at = below(bytes.length + 1);
        const insert = pick([Buffer.from('x'.repeat(below(90))), base.subarray(below(300), below(900))]);
        bytes = Buffer.concat([bytes.subarray(0, at), insert, bytes.subarray(at + pick([0, 1, 700]))]);
      }
      pieces = applyDelta(pieces, deltaOf(base, bytes));
      expect(Buffer.concat(pieces).equals(bytes)).toBe(true);
    }
  }
});

test('edits at both ends, and writes by others, cost only their size, in a new process too', async () => {
  const path = folder();
  const texts = [log('a')];
  for (let i = 0; i < 20; i++) texts.push(`top ${i}\n${texts[i]}end ${i}\n`);
  const first = new LargeVersions(path, roomy);
  for (const [i, text] of texts.entries())
    (i % 5 ? first : new LargeVersions(path, roomy)).store({
      content: entry(text),
      base: i % 2 ? entry(texts[i - 1]) : undefined,
      path: 'a.log',
    });
  await expect.poll(() => sizeOf(path), { timeout: 20_000 }).toBeLessThan(texts[0].length / 2);
  const reader = new LargeVersions(path, roomy);
  expect(texts.filter((text) => reader.load(entry(text).version)?.toString() !== text)).toEqual([]);
});

test('a damaged snapshot gives no bytes, and is no base for later versions', () => {
  const path = folder();
  const [base, next] = [entry(log('a')), entry(`${log('a')}more\n`)];
  new LargeVersions(path, roomy).store({ content: base });
  fs.truncateSync(join(path, base.version), 5000);
  const store = new LargeVersions(path, roomy);
  store.store({ content: next, base });
  expect([store.load(base.version), store.load(next.version)?.equals(next.bytes)]).toEqual([undefined, true]);
});

test('a snapshot that is being written on another thread may be stored again, and is a base for later versions', async () => {
  const path = join(folder(), 'large');
  const [base, next] = [entry(log('a')), entry(`${log('a')}more\n`)];
  const store = new LargeVersions(path, roomy);
  const writing = [1, 2].map(() => store.storeInTurns({ content: base, path: 'a.log' }));
  await nextTurn();
  store.store({ content: base, path: 'a.log' });
  await Promise.all(writing);
  await store.storeInTurns({ content: next, path: 'a.log' });
  expect(fs.statSync(join(path, next.version)).size).toBeLessThan(200);
  const reader = new LargeVersions(path, roomy);
  expect([base, next].map(({ bytes, version }) => reader.load(version)?.equals(bytes))).toEqual([true, true]);
});

test('a compressed snapshot is loaded in turns, unless it is damaged', async () => {
  const path = folder();
  const [base, next] = [entry(log('a', 200_000)), entry(`${log('a', 200_000)}more\n`)];
  await new LargeVersions(path, roomy).storeInTurns({ content: base, path: 'a.log' });
  await expect.poll(() => sizeOf(path), { timeout: 20_000 }).toBeLessThan(base.bytes.length / 2);
  await new LargeVersions(path, roomy).storeInTurns({ content: next, path: 'a.log' });
  expect(fs.statSync(join(path, next.version)).size).toBeLessThan(200);
  expect((await new LargeVersions(path, roomy).loadInTurns(next.version))?.equals(next.bytes)).toBe(true);
  fs.truncateSync(join(path, base.version), 5000);
  const reader = new LargeVersions(path, roomy);
  expect([await reader.loadInTurns(next.version), reader.load(next.version)]).toEqual([undefined, undefined]);
});

test('the least recently used go first', () => {
  const path = folder();
  const store = new LargeVersions(path, { bytes: 400_000, days: 1 });
  const entries = ['a', 'b', 'c', 'd'].map((name) => entry(log(name)));
  for (const [i, content] of entries.entries()) {
    store.store({ content });
    const time = new Date(Date.now() - 9000 + i * 1000);
    fs.utimesSync(join(path, content.version), time, time);
  }
  expect(entries.map(({ version }) => !!store.load(version))).toEqual([false, false, true, true]);
});

test('a requestId outlives the part of the history that held it', () => {
  const path = folder();
  const history = new History(path);
  const result = { transaction: 'abc', documents: [] };
  history.add({ request: { id: 'first', digest: 'd', result } });
  for (let number = 2; number < 40; number++)
    fs.writeFileSync(join(path, 'history', `${String(number).padStart(8, '0')}.log`), '');
  new History(path).add({ request: { id: 'second', digest: 'd', result } });
  expect(fs.existsSync(join(path, 'history', '00000001.log'))).toBe(false);
  expect(new History(path).answerTo('first')).toEqual({ digest: 'd', result });
});
