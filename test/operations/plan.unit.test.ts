import { describe, expect, test } from 'vitest';
import { overwritesMatch } from '../../server/operations/actions.ts';
import { addressingOf, positionalTarget } from '../../server/operations/kinds.ts';
import { operate } from '../support/operate.ts';

describe('the planner', () => {
  test('refuses the later of two edits of the same text', async () => {
    const { refusal, owner } = await operate('a.txt', 'one two three\n', [
      { oldText: 'two three', newText: 'two 3' },
      { oldText: 'one two', newText: '1 two' },
    ]);
    expect([refusal.reason, owner.index]).toEqual(['overlap', 1]);
  });

  test('judges the syntax of all edits together', async () => {
    const open = { oldText: 'f(a', newText: 'g(f(a' };
    const close = { oldText: 'b);', newText: 'b));' };
    expect((await operate('a.js', 'f(a, b);\n', open)).refusal.reason).toBe('syntax-error');
    expect((await operate('a.js', 'f(a, b);\n', [open, close])).text).toBe('g(f(a, b));\n');
  });
});

describe('protection from unseen changes', () => {
  test.each(['symbol', 'section', 'table', 'task', 'query'])('covers %s, which goes by name', (field) => {
    expect(addressingOf({ [field]: 'x' })).toBe('name');
  });

  test('covers the actions that lose the text of their match', () => {
    const losing = [{ newText: '' }, { delete: true }, { value: false }, { set: { A: '1' } }, { from: {} }];
    const keeping = [{ newText: 'x', at: 'after' as const }, { rename: 'x' }, { addColumn: 'A', value: 1 }];
    expect(losing.filter(overwritesMatch)).toEqual(losing);
    expect(keeping.filter(overwritesMatch)).toEqual([]);
  });

  test('takes a regex, but no quote, to be as positional as its scope', () => {
    const within = { lines: [1, 2] as [number, number] };
    expect(positionalTarget({ regex: '^', within })).toBe(within);
    expect(positionalTarget({ oldText: 'x', within })).toBeUndefined();
  });
});
