// A search leaves a file unread if it lacks a target's words, so no file with a match may lack them.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkEdit, withPlainTexts } from '../../server/operations/check-edit.ts';
import { locateAll } from '../../server/operations/locate.ts';
import { wordsOfRegex } from '../../server/operations/regex-words.ts';
import { requiredWords } from '../../server/operations/required-words.ts';
import { Content } from '../../server/text/content.ts';
import { bytePatterns } from '../../server/text/words.ts';
import { grammars, locating } from '../support/operate.ts';

test('the file of every case holds the words of each target that matches in it', async () => {
  const cases = readdirSync('test/cases')
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => readFileSync(`test/cases/${name}`, 'utf8').split('\n').filter(Boolean))
    .map((line) => JSON.parse(line));
  const missed: string[] = [];
  let tested = 0;
  for (const { id, path, before, beforeBase64, edit, edits = [edit] } of cases) {
    const bytes = beforeBase64 === undefined ? Buffer.from(before) : Buffer.from(beforeBase64, 'base64');
    const source = await grammars.open(path, Content.decode(bytes).text);
    for (const step of edits.filter((each) => !checkEdit(each)).map(withPlainTexts)) {
      const words = requiredWords(step, source.withText(''));
      const patterns = bytePatterns(words, step.flags?.includes('i') ?? false);
      const matches = patterns.length > 0 && (await locateAll(source, step, locating));
      if (!Array.isArray(matches) || matches.length === 0) continue;
      tested++;
      if (!patterns.every((pattern) => new RegExp(pattern).test(bytes.toString('latin1'))))
        missed.push(`${id}: ${words}`);
    }
    source.release();
  }
  expect(missed).toEqual([]);
  expect(tested).toBeGreaterThan(300);
});

test.each<[RegExp, string[][]]>([
  [/const \w+ = load\(/, [['const '], [' = load(']]],
  [/colou?r/, [['colo'], ['r']]],
  [/get(Name|Id)s*/, [['get'], ['Name', 'Id']]],
  [/first\d+a|second/, [['first', 'second']]],
  [/name|\d+/, []],
  [/(?<!not)(?=yes)[ab]{2}(maybe)*/, [['yes']]],
])('%s needs %j', (regex, needs) => {
  expect(wordsOfRegex(regex)).toEqual(needs);
});
