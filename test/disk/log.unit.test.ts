import { mkdtempSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Log } from '../../server/disk/log.ts';
import { seeded } from '../support/random.ts';

test('two writers of one log each find what a new reader finds, as its files fill and are pruned', () => {
  const base = mkdtempSync(join(tmpdir(), 'stet-'));
  onTestFinished(() => rmSync(base, { recursive: true }));
  const folder = join(base, 'log');
  const open = () => new Log<{ n: number }>(folder, { bytes: 4000, days: 1 });
  const entries = (log) =>
    [...log.newestFirst()].flatMap((volume) =>
      [...volume.lines].map(([key, line]) => `${key} ${volume.data(line)}`),
    );
  const writers = [open(), open()];
  const { pick, below } = seeded(1);
  for (let n = 1000; n < 1400; n++) {
    const writer = pick(writers);
    // Entries of one length, so that another's can be mistaken for one's own.
    writer.append(writer.current(), [{ key: `k${n}`, header: { n }, data: Buffer.from(`d${n}`) }]);
    if (below(3) > 0) continue;
    const fresh = entries(open());
    expect(fresh).toContain(`k${n} d${n}`);
    expect(entries(pick(writers))).toEqual(fresh);
  }
  expect(readdirSync(folder)).not.toContain('00000001.log');
});

test('a log that was deleted and begun again by another writer is read afresh, even in the same inode', () => {
  const folder = mkdtempSync(join(tmpdir(), 'stet-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const open = () => new Log(folder, { bytes: 4000, days: 1 });
  const add = (log, key) => log.append(log.current(), [{ key, header: {} }]);
  const first = open();
  add(first, 'old');
  const { volume } = first.find('old')!;
  truncateSync(volume.path);
  const second = open();
  for (const key of ['new', 'newer']) add(second, key);
  expect(['old', 'new', 'newer'].filter((key) => first.find(key))).toEqual(['new', 'newer']);
});
