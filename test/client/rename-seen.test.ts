import { expect, test, vi } from 'vitest';
import { createTools } from '../../server/client/index.ts';
import { sandbox } from '../support/sandbox.ts';

test('a rename goes with the version seen of each file that it may reach', async () => {
  const box = sandbox({ 'a.js': 'export function f() {}\n', 'b.js': "import { f } from './a.js';\nf();\n" });
  const tools = createTools(box.stet);
  await tools.call('read', { path: 'b.js' });
  box.write('b.js', "import { f } from './a.js';\nf();\nconst added = 1;\n");
  const edit = vi.spyOn(box.stet, 'edit');
  const { text } = await tools.call('edit', { path: 'a.js', symbol: 'f', rename: 'g', all: true });
  expect(Object.keys(edit.mock.lastCall![0].seen!)).toEqual([expect.stringMatching(/b\.js$/)]);
  expect(text).toContain('const added = 1;');
  expect(box.text('b.js')).toBe("import { g } from './a.js';\ng();\nconst added = 1;\n");
});
