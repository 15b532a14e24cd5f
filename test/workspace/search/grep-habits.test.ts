// Searches as a model writes them for grep and glob. Each works, or says why it found less.
import { expect, test } from 'vitest';
import { createTools } from '../../../server/client/index.ts';
import { sandbox } from '../../support/sandbox.ts';

const FILES = {
  'a.ts': 'log(1);\n',
  'lib/b.ts': 'log(2);\n',
  'lib/[id]/c.ts': 'log(3);\n',
  'lib/b.test.ts': 'log(4);\n',
};

test('a glob that stays in the top folder counts the files below', async () => {
  const { stet } = sandbox(FILES);
  const notes = ['Left out: 3 such files in subfolders, which "glob": "**/*.ts" reaches.'];
  expect(await stet.locate({ glob: '*.ts' })).toMatchObject({ total: 1, notes });
  expect(await stet.locate({ glob: '*.ts', oldText: 'log' })).toMatchObject({ total: 1, notes });
  expect((await stet.locate({ glob: 'a*.ts' })).notes).toEqual([]);
  const { documents } = await stet.edit({ glob: '*.ts', oldText: 'log', newText: 'say', all: true });
  expect(documents).toMatchObject([{ notes }]);
});

test('the tools take a folder with a glob, and a lone exclusion', async () => {
  const tools = createTools(sandbox(FILES).stet);
  const files = async (where) => (await tools.call('locate', where)).text.split('\n').sort();
  expect(await files({ path: 'lib/', glob: '*.test.ts' })).toEqual(['lib/b.test.ts']);
  expect(await files({ path: 'lib/[id]', glob: '*.ts' })).toEqual(['lib/[id]/c.ts']);
  expect(await files({ path: 'lib', glob: 'lib/*.test.ts' })).toEqual(['lib/b.test.ts']);
  expect(await files({ path: 'lib', glob: '!*.test.ts' })).toEqual(['lib/[id]/c.ts', 'lib/b.ts']);
  expect(await files({ glob: '!lib' })).toEqual(['a.ts']);
});

test('a miss names the syntax that is another dialect’s', async () => {
  const { stet } = sandbox(FILES);
  for (const [target, hint] of [
    [{ regex: 'log\\|say' }, 'write | alone'],
    [{ regex: '\\<log\\>' }, 'write \\b'],
    [{ regex: '[[:alpha:]]+' }, '[:alpha:] is plain text'],
    [{ pattern: 'lo.*' }, '"regex"'],
  ] as const)
    expect(await stet.locate(target)).toMatchObject({ total: 0, notes: [expect.stringContaining(hint)] });
  expect((await stet.locate({ regex: 'x\\\\|y' })).notes).toEqual([]);
});

test('the tools show one declaration whole, and of several their openings', async () => {
  const long = `function run() {\n${'  step();\n'.repeat(20)}}\n`;
  const tools = createTools(sandbox({ 'a.js': long, 'b.js': long }).stet);
  const steps = async (where) =>
    (await tools.call('locate', { symbol: 'run', ...where })).text.match(/step|clipped/g);
  expect(await steps({ path: 'a.js' })).toEqual(Array(20).fill('step'));
  expect((await steps({}))!.join(' ')).toBe('step step step clipped step step step clipped');
});
