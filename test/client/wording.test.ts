// Each front words stet's own advice, and leaves the text of files as it is.
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createTools } from '../../server/client/index.ts';
import { openSandbox } from '../support/sandbox.ts';

let box: ReturnType<typeof openSandbox>;
beforeAll(() => void (box = openSandbox()));
afterAll(() => box.dispose());

test('a refusal shows a line with the names of fields as the file has it', async () => {
  const line = 'const keys = ["oldText", "newText"];';
  box.write('keys.ts', `${line}\nlog(1);\n`);
  const result = await createTools(box.stet).replace({
    file_path: 'keys.ts',
    old_string: 'log(1)',
    new_string: 'log(1',
  });
  expect(result).toMatchObject({ reason: 'syntax-error', text: expect.stringContaining(line) });
});

test('a "count" key in the file does not change the advice', async () => {
  box.write('count.json', '{\n  "count": 1,\n  "b": 2\n}\n');
  const result = await createTools(box.stet).replace({
    file_path: 'count.json',
    old_string: '"b": 2',
    new_string: '"b" 2',
  });
  expect(result).toMatchObject({ reason: 'syntax-error', text: expect.stringContaining('"count": 1') });
  expect(result.text).not.toContain('expected number');
});

test('the offer to force stays when the file has that word', async () => {
  box.write('force.ts', 'const enforced = true;\nlog(1);\n');
  const edits = [{ path: 'force.ts', oldText: 'log(1)', newText: 'log(1' }];
  await expect(box.stet.edit({ edits })).rejects.toThrow(/enforced[^]*"force": true/);
});

test('a suggested path starts at the working folder, whatever words it has', async () => {
  box.write('sub/this or that.txt', 'x\n');
  const { stderr } = await box.run(['read', 'this or thar.txt', '--root', box.root], {
    cwd: box.path('sub'),
  });
  expect(stderr).toContain('Did you mean this or that.txt?');
});

test('the locate tool gets whole lines in one request', async () => {
  box.write('lines.txt', `one needle, two needle\n  a needle\n${'x'.repeat(300)} needle\n`);
  const read = vi.spyOn(box.stet, 'read');
  const { text } = await createTools(box.stet).call('locate', { path: 'lines.txt', oldText: 'needle' });
  expect(read).not.toHaveBeenCalled();
  read.mockRestore();
  expect(text.match(/one needle, two needle/g)).toHaveLength(1);
  expect(text).toContain('a needle');
  expect(text).not.toContain('xxx');
});

test('a difference says whether it is cut, and where lines have moved', async () => {
  const lines = Array.from({ length: 200 }, (_, i) => `line ${i + 1}\n`).join('');
  box.write('diff.txt', lines);
  const { version: since } = await box.stet.read({ path: 'diff.txt' });
  box.write(
    'diff.txt',
    lines.replace('line 5\n', '[3 more changed lines not shown]\n').replace('line 50\n', ''),
  );
  const whole = await box.stet.read({ path: 'diff.txt', since });
  expect([whole.cut, whole.movedFrom]).toEqual([undefined, 49]);
  expect(await box.stet.read({ path: 'diff.txt', since, budget: 5 })).toMatchObject({ cut: true });
});
