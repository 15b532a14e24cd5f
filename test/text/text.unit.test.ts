import fc from 'fast-check';
import iconv from 'iconv-lite';
import { applyPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { frame, readFrames } from '../../server/protocol/framing.ts';
import { applyChanges, compose, invert, mapSpan } from '../../server/text/changes.ts';
import { codecNamed } from '../../server/text/codecs.ts';
import { Content, versionOf } from '../../server/text/content.ts';
import { differingLines, diffLines, tighten } from '../../server/text/diff.ts';
import { Lines, splitLines, splitsCharacter } from '../../server/text/lines.ts';
import { finishInSlices, LARGE_BYTES, STEP_BYTES } from '../../server/text/turns.ts';
import { unifiedDiff } from '../../server/text/unified.ts';
import { trialCount } from '../support/random.ts';

const check = (property) => fc.assert(property, { seed: 7, numRuns: trialCount(1500) });
const textOf = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 40, size: 'max' });
const text = textOf(['a', 'b', 'c', ' ', '\n', '\n', '😀', '😁']);
const cuts = (inserts) => fc.array(fc.tuple(fc.nat(), fc.nat(), inserts), { maxLength: 4 });
const someCuts = cuts(fc.string({ unit: fc.constantFrom('a', 'x', '\n', '😀'), maxLength: 5 }));

function changesFor(before: string, given) {
  const whole = (offset) => (splitsCharacter(before, offset) ? offset - 1 : offset);
  const offsets = given
    .flatMap(([a, b]) => [a, b].map((n) => whole(n % (before.length + 1))))
    .sort((a, b) => a - b);
  return given.map(([, , insert], i) => ({ from: offsets[2 * i], to: offsets[2 * i + 1], insert }));
}

describe('change sets', () => {
  test('invert and compose', () =>
    check(
      fc.property(text, someCuts, someCuts, (start, a, b) => {
        const first = changesFor(start, a);
        const middle = applyChanges(start, first);
        const second = changesFor(middle, b);
        const end = applyChanges(middle, second);
        expect(applyChanges(middle, invert(start, first))).toBe(start);
        expect(applyChanges(start, compose(first, second, end))).toBe(end);
      }),
    ));

  test('a span that is carried through changes holds the same text', () =>
    check(
      fc.property(text, someCuts, fc.nat(), fc.nat(8), (before, given, at, length) => {
        const changes = changesFor(before, given);
        const from = at % (before.length + 1);
        const span = { from, to: Math.min(before.length, from + length) };
        const moved = mapSpan(changes, span);
        fc.pre(moved !== undefined);
        expect(applyChanges(before, changes).slice(moved!.from, moved!.to)).toBe(
          before.slice(span.from, span.to),
        );
      }),
    ));

  test('a line index that is carried through changes equals a new one', () =>
    check(
      fc.property(text, someCuts, (before, given) => {
        const changes = changesFor(before, given);
        fc.pre(changes.length > 0);
        const after = applyChanges(before, changes);
        expect(new Lines(before).replaced({ from: changes[0].from, to: changes.at(-1).to }, after)).toEqual(
          new Lines(after),
        );
      }),
    ));

  test('tightened changes have the same effect, and cut no character', () =>
    check(
      fc.property(text, someCuts, (before, given) => {
        const changes = changesFor(before, given);
        const tight = tighten(new Lines(before), changes);
        expect(applyChanges(before, tight)).toBe(applyChanges(before, changes));
        expect(
          tight.filter(({ from, to }) => splitsCharacter(before, from) || splitsCharacter(before, to)),
        ).toEqual([]);
      }),
    ));
});

describe('diffs', () => {
  const lines = fc.array(fc.nat(60), { maxLength: 150, size: 'max' }).map((numbers) => numbers.join('\n'));

  test('a line diff leads from one text to the other', () =>
    check(
      fc.property(
        fc.oneof(text, lines),
        fc.oneof(text, lines),
        (a, b) => applyChanges(a, diffLines(a, b)) === b,
      ),
    ));

  test('a unified diff is one that another program can apply', () =>
    check(
      fc.property(text, someCuts, (before, given) => {
        const changes = tighten(new Lines(before), changesFor(before, given));
        const after = applyChanges(before, changes);
        fc.pre(after !== before);
        const { diff: hunks } = unifiedDiff(new Lines(before), new Lines(after), changes, {
          context: 2,
          budget: Infinity,
        });
        expect(applyPatch(before, `--- a\n+++ b\n${hunks}\n`)).toBe(after);
      }),
    ));

  test('a long text, which is first cut at its equal stretches, gives the same changes', () => {
    const lines = Array.from({ length: 30_000 }, (_, i) => `line ${i}\n`);
    const before = lines.join('');
    const edit = fc.tuple(fc.nat(2999), fc.constantFrom('', 'new\n', 'a\nb\n'), fc.nat(2));
    for (const edits of fc.sample(fc.uniqueArray(edit, { selector: ([at]) => at }), {
      seed: 7,
      numRuns: trialCount(30),
    })) {
      const index = new Lines(before);
      const changes = edits
        .map(([at, insert, count]) => ({
          from: index.start(at * 10 + 1),
          to: index.start(at * 10 + 1 + count),
          insert,
        }))
        .filter(({ from, to, insert }) => from < to || insert)
        .sort((a, b) => a.from - b.from);
      expect(diffLines(before, applyChanges(before, changes))).toEqual(changes);
    }
  });
});

describe('contents', () => {
  const noise = fc.array(
    fc.oneof(fc.integer({ min: 1, max: 255 }), fc.constantFrom(10, 13, 97, 0x5c, 0x83, 0xc3, 0xa9)),
    { maxLength: 40, size: 'max' },
  );

  test.each([
    undefined,
    'utf-8',
    'windows-1252',
    'shift_jis',
    'gbk',
    'euc-kr',
    'big5',
    'utf-16le',
    'utf-16be',
  ])('any bytes read as %s: an edit changes only the bytes that it covers', (name) =>
    check(
      fc.property(noise, fc.nat(), fc.nat(), (numbers, a, b) => {
        const bytes = Buffer.from(numbers);
        const content = Content.decode(bytes, { given: name && codecNamed(name) });
        fc.pre(!content.binary);
        const [{ from, to }] = changesFor(content.text, [[a, b, '']]);
        const mark = content.conventions.codec.encode('<<!!>>')!;
        const marked = (
          content.edit([
            { from, to: from, insert: '<<!!>>' },
            { from: to, to, insert: '<<!!>>' },
          ]) as Content
        ).bytes;
        const [start, end] = [marked.indexOf(mark), marked.lastIndexOf(mark) - mark.length];
        expect(
          Buffer.concat([
            marked.subarray(0, start),
            marked.subarray(start + mark.length, end + mark.length),
            marked.subarray(end + 2 * mark.length),
          ]),
        ).toEqual(bytes);
        expect(
          Content.decode(marked, { given: content.conventions.codec }).raw.indexOf('<<!!>>'),
        ).toBeGreaterThanOrEqual(from);
        const cut = content.edit([{ from, to, insert: '' }]) as Content;
        expect(cut.bytes).toEqual(Buffer.concat([bytes.subarray(0, start), bytes.subarray(end)]));
      }),
    ),
  );

  test.each(['\r\n', '\r'])('a file that ends its lines in %j is edited like one with LF', (ending) =>
    check(
      fc.property(text, someCuts, (rest, given) => {
        const before = `first\n${rest}`;
        const changes = changesFor(before, given);
        const edited = Content.decode(Buffer.from(`\ufeff${before.replaceAll('\n', ending)}`)).edit(
          changes,
        ) as Content;
        expect(edited.bytes.toString()).toBe(
          `\ufeff${applyChanges(before, changes).replaceAll('\n', ending)}`,
        );
      }),
    ),
  );

  test.each([
    ['windows-1252', 'It’s the café’s “best” — naïve.\n'],
    ['windows-1252', '// Größe prüfen\nint x;\n'],
    ['windows-1252', 'año\n'],
    [
      'windows-1250',
      'Příliš žluťoučký kůň úpěl ďábelské ódy. Je to věta, která obsahuje všechna česká písmena a používá se pro zkoušku.\n',
    ],
    ['windows-1251', '// Проверка количества товара на складе перед отправкой заказа\n'],
    ['shift_jis', '// 表示する行の数\nint x;\n'],
    ['gbk', '// 检查库存数量是否足够\nint x;\n'],
    ['euc-kr', '// 재고 수량을 확인합니다\nint x;\n'],
    ['big5', '// 檢查庫存數量是否足夠\nint x;\n'],
    ['utf-16le', 'no mark here\r\nsecond é\r\n'],
    ['utf-16be', 'no mark here\r\nsecond é\r\n'],
  ])('guesses %s', (name, sample) => {
    expect(Content.decode(iconv.encode(sample, name)).raw).toBe(sample);
  });

  test('UTF-8 with a stray byte stays UTF-8', () => {
    const bytes = Buffer.concat([Buffer.from('café '), Buffer.of(0xff), Buffer.from('\n')]);
    expect(Content.decode(bytes).text.toWellFormed()).toBe('café \ufffd\n');
  });

  test('a version is ten letters and digits', () =>
    check(fc.property(fc.uint8Array(), (bytes) => /^[a-z][a-z0-9]{9}$/.test(versionOf(bytes)))));
});

test('messages are read whole from any chunks', () =>
  check(
    fc.property(fc.array(text, { maxLength: 4 }), fc.integer({ min: 1, max: 60 }), (texts, size) => {
      const stream = Buffer.concat(texts.map((each) => frame({ each })));
      const read: string[] = [];
      const feed = readFrames({
        body: (body) => read.push(JSON.parse(body.toString()).each),
        oversized: () => expect.unreachable(),
        broken: expect.unreachable,
      });
      for (let at = 0; at < stream.length; at += size) feed(stream.subarray(at, at + size));
      expect(read).toEqual(texts);
    }),
  ));

test('the differing lines are whole, and no fewer would do', () =>
  check(
    fc.property(text, someCuts, fc.constantFrom('', 'ab\n'.repeat(6000)), (start, given, margin) => {
      const before = margin + start + margin;
      const after = margin + applyChanges(start, changesFor(start, given)) + margin;
      const change = differingLines(before, after);
      expect(applyChanges(before, [change]) === after).toBe(true);
      const [old, fresh] = [before.slice(change.from, change.to), change.insert].map(splitLines);
      for (const lines of [old, fresh])
        expect(change.to === before.length || lines.every((line) => line.endsWith('\n'))).toBe(true);
      if (before !== after)
        expect([old[0] === fresh[0], old.at(-1) === fresh.at(-1)]).toEqual([false, false]);
    }),
  ));

test.each(['\n', 'abcdef\n', 'é😀\r\n', 'no newline'])(
  'a large text of %j is edited, hashed and indexed in steps as it is at once',
  async (line) => {
    const before = line.repeat(Math.ceil(LARGE_BYTES / Buffer.byteLength(line)));
    const content = Content.decode(Buffer.from(before));
    const change = { from: content.text.length, to: content.text.length, insert: 'x'.repeat(STEP_BYTES + 1) };
    const after = (await finishInSlices(
      content.editInSteps([{ from: 0, to: 0, insert: 'é' }, change]),
    )) as Content;
    const wanted = Buffer.from(`é${before}${change.insert}`);
    await finishInSlices(after.hashBytes());
    expect([after.bytes.equals(wanted), after.version]).toEqual([true, versionOf(wanted)]);
    const [stepped, whole] = [await finishInSlices(Lines.inSteps(after.text)), new Lines(after.text)];
    let number = 1;
    while (number <= whole.count && stepped.start(number) === whole.start(number)) number++;
    expect([number - 1, stepped.count]).toEqual([whole.count, whole.count]);
  },
);

test.each(['\r\n', 'ab\r\n', 'a\r\r\n', 'a\rb\n\r\n', 'ab\r'])(
  'a large text of %j has its line endings turned to LF, wherever a step ends',
  (line) => {
    const raw = `x${line.repeat(LARGE_BYTES / line.length + 1)}`;
    const wanted = raw.replaceAll(raw.includes('\n') ? '\r\n' : '\r', '\n');
    const content = Content.decode(Buffer.from(raw));
    const edited = content.edit([{ from: 0, to: 1, insert: 'yz' }]) as Content;
    expect([content.text === wanted, edited.text === `yz${wanted.slice(1)}`]).toEqual([true, true]);
  },
);
