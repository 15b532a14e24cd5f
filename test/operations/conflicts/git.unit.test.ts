// Conflicts that git makes, resolved as git resolves them.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { outline } from '../../../server/syntax/structure.ts';
import { grammars, operate } from '../../support/operate.ts';
import { seeded, trialCount } from '../../support/random.ts';

const FLAGS = { ours: '--ours', theirs: '--theirs', both: '--union' };

test.each([[[]], [['--diff3']], [['--marker-size=12']]])('git merge-file %j', async (style) => {
  const folder = mkdtempSync(join(tmpdir(), 'stet-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const merge = (...flags) =>
    spawnSync('git', ['merge-file', '-p', ...style, ...flags, 'ours', 'base', 'theirs'], {
      cwd: folder,
      encoding: 'utf8',
    });
  const { next } = seeded(1);
  const base = Array.from({ length: 30 }, (_, i) => `a${i} = ${i}\n`);
  const changed = (side) => (line) =>
    ['', `${side}_${line}`, `${line}${side}()\n`][Math.floor(next() * 8)] ?? line;
  let conflicts = 0;
  for (let round = 0; round < trialCount(8); round++) {
    writeFileSync(join(folder, 'base'), base.join(''));
    for (const side of ['ours', 'theirs'])
      writeFileSync(join(folder, side), base.map(changed(side)).join(''));
    const { stdout, status } = merge();
    conflicts += status!;
    const items = outline(await grammars.open('a.py', stdout));
    expect(items.filter(({ kind }) => kind === 'conflict')).toHaveLength(status!);
    for (const [take, flag] of Object.entries(FLAGS)) {
      let text = stdout;
      for (let left = status!; left > 0; left--)
        ({ text } = await operate('a.py', text, { conflict: true, occurrence: left, take }));
      expect(text).toBe(merge(flag).stdout);
    }
  }
  expect(conflicts).toBeGreaterThan(trialCount(8));
});
