import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseXmlCalls, XmlCallParser } from '../../../server/client/index.ts';

const runs = { seed: 7, numRuns: Number(process.env.STET_RUNS ?? 300) };

function parse(chunks: string[], names?: string[]) {
  const parser = new XmlCallParser(names);
  return [...chunks.flatMap((chunk) => parser.push(chunk)), ...parser.end()];
}

function cut(text: string, cuts: number[]) {
  const at = [0, ...cuts.map((n) => n % (text.length + 1)).sort((a, b) => a - b), text.length];
  return at.slice(1).map((end, i) => text.slice(at[i], end));
}

const quoted = '<edit><path>b</path><newText>c</newText></edit>';

test.each([
  [
    'code is raw',
    '<edit><newText>a < b && c &amp; <![CDATA[d]]></newText></edit>',
    'a < b && c &amp; <![CDATA[d]]>',
  ],
  ['a block loses its own line breaks', '<edit>\n<newText>\n  a\n\n</newText>\n</edit>', '  a\n'],
  ['CRLF too', '<edit>\r\n<newText>\r\na\r\n</newText>\r\n</edit>', 'a'],
  ['inline text keeps its spaces', '<edit><newText> a\n</newText></edit>', ' a\n'],
  [
    'a closing tag inside code',
    '<edit><newText>x = "</newText>" + "</edit>";</newText></edit>',
    'x = "</newText>" + "</edit>";',
  ],
  [
    'an opening tag inside code',
    '<edit><newText>"<newText>" "<edit>"</newText></edit>',
    '"<newText>" "<edit>"',
  ],
  ['a whole call inside the text', `<edit><newText>See ${quoted}.</newText></edit>`, `See ${quoted}.`],
  ['a mention before the call', 'I use <edit> now.\n<edit><newText>a</newText></edit> Done.', 'a'],
  ['a draft in reasoning', `<think>${quoted}</think><edit><newText>a</newText></edit>`, 'a'],
  ['invoke', '<calls><invoke name="edit">\n<parameter name="newText">a</parameter>\n</invoke></calls>', 'a'],
  [
    'function=',
    '<tool_call><function=edit>\n<parameter=newText>\na\n</parameter>\n</function></tool_call>',
    'a',
  ],
])('%s', (_name, text, newText) => {
  expect(parse([text])).toEqual([{ name: 'edit', input: { newText } }]);
  expect(parse([...text])).toEqual(parse([text]));
});

test('a whole file keeps its last newline, and a path loses its spaces', () => {
  expect(parse(['<write><path> a </path><file_text>\nx\n</file_text></write>'], ['write'])).toEqual([
    { name: 'write', input: { path: 'a', file_text: 'x\n' } },
  ]);
});

test.each([
  ['<edit><path>a</path><newText>b', '"newText" has no closing </newText>'],
  ['<edit><path>a</path><newText>b</newText>', 'no closing </edit>'],
  [`<edit><oldText>a<newText>b</newText></edit>${quoted}`, '"oldText" has no closing'],
  ['<edit><path>a</path><path>b</path></edit>', 'gives "path" twice'],
  ['<edit>{"path": "a"}</edit>', 'text outside'],
])('%s is an error', (text, says) => {
  expect(parse([text])).toEqual([{ name: 'edit', error: expect.stringContaining(says) }]);
  expect(parse([text])[0].error).toContain('A right call');
});

test('a call is yielded as it closes, from bytes cut inside a character', async () => {
  let sent = 0;
  const bytes = Buffer.from('<read><path>é😀.ts</path></read> and more');
  function* stream() {
    while (sent < bytes.length) yield bytes.subarray(sent, ++sent);
  }
  const { value } = await parseXmlCalls(stream()).next();
  expect(value).toEqual({ name: 'read', input: { path: 'é😀.ts' } });
  expect(bytes.subarray(sent).toString()).toBe(' and more');
});

const joined = (pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((all) => all.join(''));
const plain = ['<', '>', '</', ' ', '\n', '\r\n', 'a', '&lt;', '😀', '<b>', '</b>', 'x'.repeat(199)];
const cuts = fc.array(fc.nat(), { maxLength: 40 });

test('any text gives the same calls in any chunks', () => {
  const tags = [
    '<edit>',
    '</edit>',
    '<path>',
    '</path>',
    '<newText>',
    '</newText>',
    '<edit><path>',
    '</path></edit>',
    '<think>',
    '</think>',
  ];
  fc.assert(
    fc.property(joined([...plain, ...tags, ...tags]), cuts, (text, at) => {
      expect(parse(cut(text, at))).toEqual(parse([text]));
    }),
    runs,
  );
});

test('code arrives intact, and no call that is cut short has an input', () => {
  const code = joined([...plain, '"</newText>"', '"</edit>"', '"<oldText>"', quoted]);
  fc.assert(
    fc.property(code, code, cuts, fc.nat(), (oldText, newText, at, end) => {
      const text = `<edit>\n<oldText>\n${oldText}\n</oldText>\n<newText>\n${newText}\n</newText>\n</edit>`;
      expect(parse(cut(text + text, at))).toEqual(
        Array(2).fill({ name: 'edit', input: { oldText, newText } }),
      );
      expect(parse(cut(text.slice(0, end % text.length), at)).filter((call) => call.input)).toEqual([]);
    }),
    runs,
  );
});

test('an empty tag is an empty field or call, and a call with an attribute is an error', () => {
  expect(parse([...'<outline/><edit><oldText>a<br/></oldText><newText /></edit>'])).toEqual([
    { name: 'outline', input: {} },
    { name: 'edit', input: { oldText: 'a<br/>', newText: '' } },
  ]);
  expect(parse(['<edit path="a"><newText>b</newText></edit>'])).toEqual([
    { name: 'edit', error: expect.stringContaining('attribute') },
  ]);
});
