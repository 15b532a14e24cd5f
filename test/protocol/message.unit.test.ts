import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { aside, field, filePath, joined, mentions, render, say } from '../../server/protocol/message.ts';
import { requests } from '../../server/protocol/requests.ts';
import { edit } from '../../server/protocol/targets.ts';

test('a vocabulary words the typed parts, and no plain text', () => {
  const message = say`${filePath('a.ts')} has ${'"oldText"'}: use ${field('oldText')}${aside(say` or ${field('lines', [1, 2])}`)}.`;
  expect(render(message)).toBe('a.ts has "oldText": use "oldText" or "lines": [1, 2].');
  expect(
    render(message, { field: () => '--old', path: (path) => `../${path}`, phrases: { aside: () => '' } }),
  ).toBe('../a.ts has "oldText": use --old.');
});

test('only a typed part mentions a field', () => {
  expect(mentions(say`const ${'"force"'} = 1;`, 'force')).toBe(false);
  expect(mentions([aside(say`Add ${field('force', true)}.`)], 'force')).toBe(true);
});

test('a list leaves out what is empty', () => {
  expect(render(joined(['a', false, '', undefined, field('all', true)], ', '))).toBe('a, "all": true');
});

const fieldNames = [edit, ...Object.values(requests)].flatMap((schema) => Object.keys(schema.shape));
const quotedField = new RegExp(`"(${fieldNames.join('|')})"`);

/** The strings of a source file that spell a field's name in quotes. */
function plainFields(code: string) {
  const found: string[] = [];
  const visit = (node: ts.Node) => {
    if ((ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) && quotedField.test(node.text))
      found.push(node.text);
    ts.forEachChild(node, visit);
  };
  if (quotedField.test(code)) visit(ts.createSourceFile('a.ts', code, ts.ScriptTarget.Latest));
  return found;
}

test('the daemon names fields with field(), never in plain text', () => {
  expect(plainFields('f(`Add ${x} or "all".`); // "force"')).toEqual([' or "all".']);
  const found = ['text', 'syntax', 'operations', 'disk', 'workspace', 'lsp', 'daemon'].flatMap((folder) =>
    readdirSync(join('server', folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => join('server', folder, name))
      .flatMap((path) => plainFields(readFileSync(path, 'utf8')).map((text) => `${path}: ${text}`)),
  );
  expect(found).toEqual([]);
});
