import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

test('a line that is no JSON-RPC gets an error, and the next is served', async () => {
  const lines = [
    'hello',
    '',
    '{"id":7}',
    '[]',
    '{"id":8,"result":1}',
    '{"jsonrpc":"2.0","id":9,"method":"ping"}',
  ];
  const { stdout } = await sandbox().run(['mcp'], { input: `${lines.join('\r\n')}\n` });
  const answers = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(answers.map(({ id, error }) => [id, error?.code])).toEqual([
    [null, -32700],
    [7, -32600],
    [null, -32600],
    [9, undefined],
  ]);
});
