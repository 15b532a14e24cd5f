// Puts each two ranks of a language's operators side by side. The ranks are the language's own, so this shows where a
// grammar nests them otherwise and `shape.scm` does not say so.
import { expect, test } from 'vitest';
import { operate } from '../../support/operate.ts';

const C = 'left ||, left &&, left |, left ^, left &, left ==, left <=, left <<, left -, left /';

/** A file with `§` for an expression, one operator of each rank from the loosest, and operands with a suffix. */
const LANGUAGES = {
  c: ['int m() { x = §; }', `${C}, prefix ~`, 'a->b a++'],
  cpp: ['int m() { x = §; }', `${C}, prefix ~`, 'f<int>(1) A{1}'],
  cs: ['class A { async void M() { x = §; } }', `right ??, ${C}, prefix await`, 'f<T>(1) a! a?.b a?[1]'],
  java: ['class A { void m() { x = §; } }', `${C}, prefix ~`, 'a.<T>f() a++'],
  ts: ['async function m() { x = §; }', `${C}, prefix await`, 'a! f<T>(1) a?.b t<T>`x`'],
  rb: [
    'x = §',
    'left ||, left &&, left <=, left |, left &, left <<, left -, left /, right **, prefix !',
    'a&.b',
  ],
  lua: [
    'x = §',
    'left or, left and, left ==, left |, left &, right .., left -, left /, prefix not, right ^',
    'a:b()',
  ],
  ex: [
    'x = §',
    'left or, left and, left =~, left <=, left |>, right <>, left -, left /, left **, prefix !',
    'a[1]',
  ],
  zig: [
    'fn m() void { x = §; }',
    'left or, left and, left orelse, left <<, left -, left /, prefix !, prefix try',
    'a.b',
  ],
  py: [
    'x = §',
    'left or, left and, left |, left ^, left &, left <<, left -, left /, prefix ~, right **',
    'a.b',
  ],
  rs: [
    'fn m() { x = §; }',
    'left ||, left &&, left |, left ^, left &, left <<, left -, left /, prefix *',
    'a? f::<T>(1)',
  ],
  go: [
    'package p\nfunc m() { x = § }',
    'left ||, left &&, left ==, left -, left /, prefix *',
    'f[T](1) a.(T)',
  ],
  kt: [
    'fun m() { x = § }',
    'left ||, left &&, left ==, left ?:, left to, left -, left /, prefix !',
    'a!! f<T>(1)',
  ],
  swift: ['func m() { x = § }', 'left ||, left &&, right ??, left -, left /, prefix !', 'a! a?.b'],
  dart: [
    'void m() { x = §; }',
    'left ||, left &&, left |, left ^, left &, left <<, left -, left /, prefix ~',
    'a! a?.b',
  ],
  scala: [
    'object A { val x = § }',
    'left ||, left ^, left &&, left ==, left <<, left -, left /, prefix !',
    'f[T](1)',
  ],
};

test.each(Object.entries(LANGUAGES))(
  'operands in a.%s follow its ranks',
  async (extension, [file, ranks, suffixed]) => {
    const fileOf = (code: string) => `${file.replace('§', () => code)}\n`;
    const becomes = async (code: string, pattern: string, newText: string, wanted: string) => {
      const { text } = await operate(`a.${extension}`, fileOf(code), { pattern, newText, occurrence: 1 });
      expect.soft(text, `${pattern} in ${code}`).toBe(fileOf(wanted));
    };
    const unwraps = (code: string) => becomes(code, 'one(…)', '…', code.replace('one', ''));
    const splits = (code: string, mark: string, wanted: string) =>
      becomes(code, `… ${mark} …`, 'two(…, …)', wanted);
    const operators = ranks.split(', ').map((rank) => rank.split(' '));

    for (const [rank, [side, loose]] of operators.entries()) {
      if (side === 'prefix') continue;
      for (const operand of suffixed.split(' '))
        await splits(`p ${loose} ${operand}`, loose, `two(p, ${operand})`);
      for (const [kind, tight] of operators.slice(rank + 1)) {
        if (kind === 'prefix') {
          const prefix = tight.replace(/\w$/, '$& ');
          await unwraps(`${prefix}one(p ${loose} q)`);
          await splits(`${prefix}p ${loose} q`, loose, `two(${prefix}p, q)`);
          continue;
        }
        await unwraps(`one(p ${loose} q) ${tight} r`);
        await unwraps(`p ${tight} one(q ${loose} r)`);
        await splits(`p ${loose} q ${tight} r`, tight, `p ${loose} two(q, r)`);
        await splits(`p ${tight} q ${loose} r`, loose, `two(p ${tight} q, r)`);
      }
    }
  },
);
