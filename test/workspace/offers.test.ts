import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { limits } from '../../server/text/limits.ts';
import { refusal, sandbox } from '../support/sandbox.ts';

test('accept is not offered for a lookalike or a dead end', async () => {
  const box = sandbox();
  const cases = readFileSync('test/cases/honest-refusals.jsonl', 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ kind }) => kind.startsWith('accept-'));
  cases.push({
    path: 'b.js',
    before: 'call(first, 2);\n',
    edit: { oldText: 'call(first, 3)', newText: 'call(first, 3' },
  });
  for (const { path, before, edit } of cases) {
    box.write(path, before);
    const { message, data } = await refusal(box.stet.edit({ path, edits: [edit] }));
    expect(
      data.candidates.map(({ id }) => id),
      message,
    ).toEqual(data.candidates.map(() => undefined));
    expect(message).not.toContain('accept');
  }
});

test('accept is offered in another file only where the edit would land there', async () => {
  const box = sandbox({
    'a.js': 'start();\n',
    'b.js': 'const total = computeTotal(items);\n',
    'c.js': 'show(computeTotal(items));\n',
  });
  const edit = { oldText: 'computeTotal(items)', newText: 'computeTotal(items); done()' };
  const { data } = await refusal(box.stet.edit({ path: 'a.js', edits: [edit] }));
  const offered = data.candidates.filter(({ id }) => id);
  expect(data.candidates.map(({ path }) => path)).toEqual(['b.js', 'c.js']);
  expect(offered.map(({ path }) => path)).toEqual(['b.js']);
  await box.stet.edit({ edits: [{ accept: offered[0].id }] });
  expect(box.text('b.js')).toBe('const total = computeTotal(items); done();\n');
});

test('a function whose name alone is misquoted is offered', async () => {
  const box = sandbox({ 'a.py': 'def fetch(user):\n    return database.find(user.name)\n' });
  const oldText = 'def load(user):\n    return database.find(user.name)\n';
  const edits = [{ oldText, newText: oldText.replace('name', 'id') }];
  const { data } = await refusal(box.stet.edit({ path: 'a.py', edits }));
  await box.stet.edit({ edits: [{ accept: data.candidates[0].id }] });
  expect(box.text('a.py')).toBe('def fetch(user):\n    return database.find(user.id)\n');
});

test('a renamed heading notes the links to its anchor, in other files too', async () => {
  const box = sandbox();
  box.write('docs/guide.md', '[up](#set-up)\n\n## Set up\n\n## Kept\n');
  box.write('README.md', '[a](docs/guide.md#kept)\n[b](docs/guide.md#set-up)\n[c](other/guide.md#set-up)\n');
  box.write('notes/n.md', '[[guide#Set up]]\n');
  const { documents } = await box.stet.edit({
    path: 'docs/guide.md',
    edits: [{ section: 'Set up', rename: 'Install' }],
  });
  expect(documents[0].notes).toEqual([
    '3 links lead to an anchor that is gone: docs/guide.md:1 (#set-up), README.md:2 (#set-up), notes/n.md:1 (#set-up). The new anchor is #install.',
  ]);
});

test('a match at which an ambiguous edit would be refused says so, and keeps its id', async () => {
  const box = sandbox({ 'a.js': 'show(total);\ntotal;\n' });
  const edits = [{ oldText: 'total', newText: 'total; done()' }];
  // Trials stop at a deadline, which a busy machine may pass before the first.
  const { message, data } = await vi.waitFor(async () => {
    const error = await refusal(box.stet.edit({ path: 'a.js', edits }));
    expect(error.data.candidates.map(({ wouldRefuse }) => wouldRefuse)).toEqual(['syntax-error', undefined]);
    return error;
  }, 20_000);
  const [bad, good] = data.candidates;
  expect(message).toContain(`[${bad.id}] line 1 (would be refused: syntax-error)`);
  expect(message).toContain('With the match at line 1: The edit would add a syntax error');
  expect(message).toContain('To use one of the others');
  expect((await refusal(box.stet.edit({ edits: [{ accept: bad.id }] }))).reason).toBe('syntax-error');
  await box.stet.edit({ edits: [{ accept: good.id }] });
  expect(box.text('a.js')).toBe('show(total);\ntotal; done();\n');
});

test('accept is not advised if the edit would be refused at every match', async () => {
  const box = sandbox({ 'a.js': 'show(total);\nsave(total);\n' });
  const edits = [{ oldText: 'total', newText: 'total)' }];
  await vi.waitFor(async () => {
    const { message, data } = await refusal(box.stet.edit({ path: 'a.js', edits }));
    expect(data.candidates.filter(({ id, wouldRefuse }) => id && wouldRefuse)).toHaveLength(2);
    expect(message).not.toContain('accept');
  }, 20_000);
});

test('a file too long to parse is checked by its operators', async () => {
  const padding = `// ${'x'.repeat(limits.treeCharacters)}\n`;
  const box = sandbox({ 'a.js': `y = twice(a + b);\n${padding}` });
  await box.stet.edit({ path: 'a.js', edits: [{ pattern: 'twice(…)', newText: '… * 2' }] });
  expect(box.text('a.js').slice(0, 17)).toBe('y = (a + b) * 2;\n');
});
