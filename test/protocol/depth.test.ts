import { expect, test } from 'vitest';
import { createTools } from '../../server/client/index.ts';
import { refusal, sandbox } from '../support/sandbox.ts';

test('every front says that a request nests too deeply', async () => {
  const box = sandbox({ 'a.json': '{"a": 1}\n' });
  const deep = '['.repeat(100_000) + ']'.repeat(100_000);
  const edits = `[{"path": "a.json", "symbol": "a", "value": ${deep}}]`;
  const tools = createTools(box.stet);
  const called = await box.run(['call', 'edit'], { input: `{"edits": ${edits}}` });
  for (const answer of [
    (await refusal(box.stet.edit(JSON.parse(edits)))).message,
    (await tools.call('edit', { edits: JSON.parse(edits) })).text,
    (await tools.call('edit', { edits })).text,
    called.stdout + called.stderr,
  ])
    expect(answer).toContain('The params nest over 200 deep.');
  expect(box.text('a.json')).toBe('{"a": 1}\n');
});
