import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { ProcessLock } from '../../server/disk/lock.ts';

test.each(['shared', 'exclusive'])(
  'those who wait each get the lock alone, though %s holders take it again at once',
  async (mode) => {
    const folder = mkdtempSync(join(tmpdir(), 'stet-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const lockAs = (mode) => new ProcessLock({ folder }, mode, async () => {});
    let holders = 0;
    const hold = async () => {
      holders++;
      await sleep(5);
      return --holders;
    };
    let isOver = false;
    const keepHolding = async () => {
      while (!isOver) await lockAs(mode).during(hold);
    };
    const busy = Promise.all([keepHolding(), keepHolding()]);
    const waiting = Promise.all([1, 2, 3].map(() => lockAs('exclusive').during(hold)));
    const others = await waiting.finally(() => (isOver = true));
    await busy;
    expect([others, readdirSync(folder)]).toEqual([[0, 0, 0], []]);
  },
);
