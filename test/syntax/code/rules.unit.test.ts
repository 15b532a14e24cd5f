import { expect, test } from 'vitest';
import { readFacts } from '../../../server/syntax/code/rules.ts';

test('the lines of one key add up, and * stands for any characters of a node type', () => {
  const { wrappers } = readFacts('; wrappers: export_statement\n(a) @local\n; wrappers: *_group  list', 'a');
  const types = ['export_statement', 'const_group', 'list', 'export', 'list_item', 'const_groups'];
  expect(types.filter((type) => wrappers.has(type))).toEqual(['export_statement', 'const_group', 'list']);
});

test('a fact that is left out matches nothing', () => {
  const { casts, notDoc, spacing } = readFacts('; A plain comment: no fact.', 'a');
  expect([casts.has(''), notDoc, spacing]).toEqual([false, undefined, 1]);
});

test('every choice of not-doc is tied to the start of a comment', () => {
  const { notDoc } = readFacts('; not-doc: #!\n; not-doc: //go:build', 'a');
  const comments = ['#!/bin/sh', '//go:build unix', '// Needs //go:build'];
  expect(comments.map((comment) => notDoc!.test(comment))).toEqual([true, true, false]);
});

test('a query saved with CRLF gives the same facts', () => {
  const { statement, separator } = readFacts('; statement: return throw\r\n; separator: >\r\n', 'a');
  expect([[...statement], separator]).toEqual([['return', 'throw'], '>']);
});

test('a misspelt key is named, with its language', () => {
  expect(() => readFacts('; wrapers: a', 'scala')).toThrow(/scala .* "wrapers"/);
});
