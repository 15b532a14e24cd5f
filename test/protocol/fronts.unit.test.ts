// A field that is added to the schema fails here until each front offers it, or lists it as left out.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commands } from '../../server/cli/commands.ts';
import { toolDefinitions } from '../../server/client/tools/definitions.ts';
import { methods } from '../../server/protocol/methods.ts';
import { requests } from '../../server/protocol/requests.ts';
import { edit } from '../../server/protocol/targets.ts';
import { validate } from '../../server/protocol/validate.ts';

const fieldsOf = (schema) => Object.keys(schema.shape).filter((name) => name !== 'workDoneToken');
const missing = (fields: string[], offered: string[]) =>
  fields.filter((name) => !offered.includes(name)).sort();

test.each(Object.entries(methods))('the row of %s agrees with its schema', (method: any, row) => {
  expect(validate(method, JSON.parse(row.example))).toHaveProperty('params');
  expect('requestId' in requests[method].shape).toBe(row.writes);
  if (row.progress) expect(requests[method].shape).toHaveProperty('workDoneToken');
});

function flagFields(...names: string[]) {
  return names.flatMap((name) => [
    ...commands[name].takes.map((operand) => operand.replace(/[.?]+$/, '')),
    ...commands[name].flags.map((flag) => flag.under ?? flag.field),
  ]);
}

/** What a command sets by itself, or only `stet call` sends. */
const withoutFlag = {
  read: ['decode', 'values'],
  edit: ['folder', 'gitDiff'],
  undo: ['gitDiff'],
  changes: ['subscribe'],
};

test.each(Object.keys(requests))('flags cover %s', (method) => {
  const name = method.replace('stet/', '');
  const fields = [...new Set([...fieldsOf(requests[method]), ...(name === 'edit' ? fieldsOf(edit) : [])])];
  const offered = name === 'edit' ? flagFields('edit', 'patch', 'table') : flagFields(name);
  expect(missing(fields, offered)).toEqual(withoutFlag[name] ?? []);
});

/** A tool takes these, but its definition leaves them out, since a definition costs tokens in every turn. */
const unlisted = {
  outline: 'encoding uri',
  read: 'column columns conflict count declaredIn decode document flags oldText outside pattern query regex row task uri uses values where',
  locate:
    'all cell column columns conflict count document encoding lines occurrence outside query range row section table task uri where wholeLines within',
  edit: 'align budget count fold folder gitDiff label query range requestId seen task tolerance typecheck uri waitMs',
};

test.each(toolDefinitions)('the $name tool lists the fields of its request', ({ name, inputSchema }) => {
  const own = Object.keys(inputSchema.properties!);
  const listed =
    name === 'edit' ? [...own, ...Object.keys(inputSchema.properties!.edits!.items!.properties!)] : own;
  const fields = [
    ...new Set([...fieldsOf(requests[`stet/${name}`]), ...(name === 'edit' ? fieldsOf(edit) : [])]),
  ];
  expect(missing(fields, listed).join(' ')).toBe(unlisted[name]);
  expect(missing(listed, [...fields, 'changes', 'diagnostics', 'editor', 'undo'])).toEqual([]);
});

/** A message names one of these only to a caller that has sent it. */
const neverSuggested = ['count', 'folder', 'requestId', 'typecheck', 'uri'];

test('every field that an answer can suggest is in a tool’s schema', () => {
  const named = ['operations', 'workspace'].flatMap((folder) =>
    readdirSync(join('server', folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts'))
      .flatMap((name) => [
        ...readFileSync(join('server', folder, name), 'utf8').matchAll(/\bfield\('(\w+)'/g),
      ])
      .map((match) => match[1]),
  );
  const listed = toolDefinitions.flatMap(({ inputSchema: { properties } }) =>
    Object.keys({ ...properties, ...properties!.edits?.items!.properties }),
  );
  expect(missing([...new Set(named)], listed)).toEqual(neverSuggested);
});
