import { expect, test } from 'vitest';
import { compareErrors } from '../../server/operations/new-errors.ts';
import { diffLines } from '../../server/text/diff.ts';

/** Each line with a `!` has an error, whose message is what follows that. */
function compare(...files: [before: string, after: string][]) {
  const errorsIn = (text) =>
    [...text.matchAll(/^(.*)!(.*)$/gm)].map(({ index, 0: whole, 1: line, 2: message }) => ({
      from: index,
      to: index + whole.length,
      code: '1',
      message,
      line,
    }));
  const { added, fixed } = compareErrors(
    files.map(([before, after]) => ({
      before: errorsIn(before),
      after: errorsIn(after),
      changes: diffLines(before, after),
    })),
  );
  return { added: added.map(({ line }) => line), fixed };
}

test.for([
  ['lines come above it', 'a!x\n', 'b\nc\na!x\n'],
  ['its line is edited', 'a!x\n', 'a2!x\n'],
  ['its line is moved', 'a!x\nb\nc\nd\n', 'b\nc\nd\na!x\n'],
  ['a place in its message moves', 'a!see f.go:1:2\n', 'b\na!see f.go:2:2\n'],
  ['a name in its message is renamed', "a!'Old' has no x\n", "a!'New' has no x\n"],
])('an error is not new when %s', ([, before, after]) => {
  expect(compare([before, after])).toEqual({ added: [], fixed: 0 });
});

test('an error is not new when its line goes to another file', () => {
  expect(compare(['a!x\n', ''], ['', 'a!x\n'])).toEqual({ added: [], fixed: 0 });
});

test('of two like errors, the new one is named', () => {
  expect(compare(['k\na!x\n', 'b!x\nk\na!x\n'])).toEqual({ added: ['b'], fixed: 0 });
});

test('a fix in one place does not hide the same mistake in another', () => {
  expect(compare(['a!x\nk\nl\n', 'a\nk\nl\nb!x\n'])).toEqual({ added: ['b'], fixed: 1 });
});
