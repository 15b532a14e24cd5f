// The check of indentation looks for the statements around an edit, and skips through a long table to find them.
import { expect, test, vi } from 'vitest';
import { grammars, operate } from '../../support/operate.ts';

const rows = Array.from({ length: 2000 }, (_, i) => `        ${i}: "n${i}",\n`).join('');
const text = `def f():\n    first = {\n${rows}    }\n    between()\n    second = {\n${rows}    }\n    return 1\n`;

test('an edit in a table does not ask the tree about each of its lines', async () => {
  const opened = await grammars.open('a.py', text);
  const lookups = vi.spyOn(Object.getPrototypeOf(opened.tree!.rootNode), 'descendantForIndex');
  const edit = { oldText: '"n1000"', newText: 'g(1)', occurrence: 1 };
  const result = await operate('a.py', text, edit, { opened });
  const { length } = lookups.mock.calls;
  lookups.mockRestore();
  opened.release();
  expect(result).toEqual({ text: text.replace('"n1000"', 'g(1)'), notes: [] });
  expect(length).toBeLessThan(1000);
});

test.each([
  ['between two tables', '    between\\(\\)', '    between()\n      more()'],
  ['after one that the edit ends', '1000: "n1000",', '1000: 0}\n      more = {'],
])('a wrong indent %s is refused', async (_where, regex, newText) => {
  const { refusal } = await operate('a.py', text, { regex, newText, occurrence: 1 });
  expect(refusal).toMatchObject({ reason: 'syntax-error' });
  expect(JSON.stringify(refusal.problem)).toContain('Unexpected indent');
});
