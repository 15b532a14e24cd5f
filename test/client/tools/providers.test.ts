import { expect, test } from 'vitest';
import * as z from 'zod';
import { createTools, toolDefinitions, toolsFor } from '../../../server/client/index.ts';
import { sandbox } from '../../support/sandbox.ts';

const admits = (schema, input) => z.fromJSONSchema(schema).safeParse(input).success;

test.each([
  { undo: 'k3v9x0a1' },
  { undo: true },
  { edits: [{ row: 1 }, { row: { ID: '7' } }] },
  { edits: ['a', 1.5, false, null, ['a', { b: 1 }], { a: [] }].map((value) => ({ value })) },
])('a host that enforces the schema admits %j', (input) => {
  expect(admits(toolDefinitions[3].inputSchema, input)).toBe(true);
});

test('each provider gets the four tools in its own shape', () => {
  const { name, description, inputSchema } = toolDefinitions[3];
  expect(toolsFor('anthropic')[3]).toEqual({ name, description, input_schema: inputSchema });
  expect(toolsFor('responses')[3]).toMatchObject({
    type: 'function',
    parameters: inputSchema,
    strict: false,
  });
  expect(toolsFor('gemini')[3]).toEqual({ name, description, parametersJsonSchema: inputSchema });
  expect(() => toolsFor('other' as any)).toThrow('There are anthropic');
});

test('the chat schemas have no open object, and the tools take each as the text that they ask for', async () => {
  const schemas = toolsFor('chat').map((tool) => tool.function.parameters);
  expect(JSON.stringify(schemas)).not.toMatch(/{"type":"(object|null)"}|"items":{}/);
  const box = sandbox({ 'a.md': '# T\n\n| ID | A |\n| - | - |\n| 7 | x |\n' });
  const edits = [{ table: 'T', row: '{"ID": "7"}', set: '{"A": "y"}', within: '{"section": "T"}' }];
  expect(admits(schemas[3], { edits })).toBe(true);
  await createTools(box.stet).call('edit', { path: 'a.md', edits });
  expect(box.text('a.md')).toContain('| 7 | y |');
  const { properties } = toolDefinitions[3].inputSchema.properties!.edits.items!;
  for (const [name] of Object.entries(properties!).filter(([, { type }]) => type === 'object')) {
    const { text } = await createTools(box.stet).call('edit', { path: 'a.md', edits: [{ [name]: '{}' }] });
    expect(text, name).not.toMatch(/must be an object|expected (object|record)/i);
  }
});
