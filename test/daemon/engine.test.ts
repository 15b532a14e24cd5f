import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { collectGarbage } from '../../server/daemon/engine.ts';

test('one collection frees what only the hidden classes of optimised code refer to', async () => {
  const read = (node) => node.value;
  const heat = async () => {
    const prototype = { memory: new ArrayBuffer(8) };
    const node = Object.assign(Object.create(prototype), { value: 1 });
    for (let round = 0; round < 20; round++) {
      for (let i = 0; i < 200_000; i++) read(node);
      await nextTurn();
    }
    return new WeakRef(prototype.memory);
  };
  const memory = await heat();
  await nextTurn();
  collectGarbage();
  expect(memory.deref()).toBeUndefined();
});
