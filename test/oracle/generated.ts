// Files of random expressions. They put operators side by side that real code seldom does, and so show where a
// grammar nests them otherwise than the language.
import { seeded } from '../support/random.ts';
import { parseAll } from './expressions.ts';

/** In a form, `§` is any expression, `¤` one with no infix operator, and `¶` one with no prefix either. */
const FORMS = {
  typescript: {
    path: 'a.ts',
    file: 'async function* m() {\n…}\n',
    statements: 'x = §; ¦ return §; ¦ if (§) y(); ¦ g(§, §); ¦ const v = §; ¦ ¶;',
    tight:
      '¶.p ¦ ¶! ¦ ¶!.p ¦ f(§) ¦ g(§, §) ¦ h<T>(§) ¦ ¶.m(§) ¦ ¶.m<T>() ¦ ¶[§] ¦ (§) ¦ new A<T>(§) ¦ `a${§}` ¦ [§] ¦ ¶?.p ¦ t<T>`x`',
    prefixed: '!¤ ¦ - ¤ ¦ await ¤ ¦ typeof ¤ ¦ void ¤ ¦ ~¤',
    infixes: '+ - * / && || === <= | instanceof in <<',
    loose: '§ ? § : § ¦ (¤ ?? ¤) ¦ async (z) => § ¦ § as T ¦ § satisfies T ¦ ¶ ** ¤',
  },
  python: {
    path: 'a.py',
    file: 'async def m():\n…',
    statements: 'x = § ¦ return § ¦ if §: y() ¦ g(§, §) ¦ assert §, § ¦ ¶ ¦ for i in §: pass ¦ with §: pass',
    tight: '¶.p ¦ f(§) ¦ g(§, §) ¦ ¶.m(§) ¦ ¶[§] ¦ (§) ¦ [§] ¦ f(k=§) ¦ [§ for i in ¤] ¦ {§: §}',
    prefixed: '-¤ ¦ ~¤ ¦ await ¶',
    infixes: '+ - * / ** | ^ & << % @',
    loose: 'not § ¦ § and § ¦ § or § ¦ § if ¤ else § ¦ lambda z: § ¦ ¤ < ¤ ¦ ¤ is not ¤ ¦ ¤ in ¤ ¦ ¤ < ¤ < ¤',
  },
  go: {
    path: 'a.go',
    file: 'package p\n\nfunc m() {\n…}\n',
    statements: 'x = § ¦ return § ¦ if § { y() } ¦ g(§, §) ¦ c <- § ¦ v := § ¦ defer f(§)',
    tight: '¶.p ¦ f(§) ¦ g(§, §) ¦ ¶.m(§) ¦ ¶[§] ¦ (§) ¦ ¶.(T) ¦ h[T](§) ¦ ¶[§:§]',
    prefixed: '-¤ ¦ !¤ ¦ *¤ ¦ &¤ ¦ <-¤ ¦ ^¤',
    infixes: '+ - * / | & &^ << == < &&',
    loose: '§ || §',
  },
  rust: {
    path: 'a.rs',
    file: 'async fn m() {\n…}\n',
    statements: 'x = §; ¦ return §; ¦ if § { y(); } ¦ g(§, §); ¦ let v = §; ¦ ¶; ¦ match § { _ => §, }',
    tight: '¶.p ¦ f(§) ¦ g(§, §) ¦ ¶.m(§) ¦ ¶[§] ¦ (§) ¦ ¶? ¦ ¶.await ¦ h::<T>(§) ¦ ¶.m::<T>()',
    prefixed: '-¤ ¦ !¤ ¦ *¤ ¦ &¶ ¦ &mut ¤ ¦ ¤ as u8',
    infixes: '+ - * / | & ^ >> && ||',
    loose: '¤ == ¤ ¦ ¤..¤ ¦ |z| § ¦ if § { § } else { § }',
  },
  java: {
    path: 'A.java',
    file: 'class A {\nObject m() {\n…}\n}\n',
    statements: 'x = §; ¦ return §; ¦ if (§) y(); ¦ g(§, §); ¦ var v = §;',
    tight: '¶.p ¦ f(§) ¦ g(§, §) ¦ ¶.m(§) ¦ ¶[§] ¦ (§) ¦ new A<T>(§) ¦ ¶.<T>m()',
    prefixed: '- ¤ ¦ !¤ ¦ ~¤ ¦ (int) ¤ ¦ (T) ¶',
    infixes: '+ - * / | & ^ >> && || == <=',
    loose: '§ ? § : § ¦ z -> § ¦ ¤ instanceof T ¦ ¶::m',
  },
};

const DEPTH = 5;
const LONGEST = 90;
const STATEMENTS_IN_FILE = 6;

/** Of `count` random statements, those that the language's parser takes, a few to a file. */
export function generatedFiles(language: string, count: number, seed = 1): { path: string; text: string }[] {
  const forms = FORMS[language];
  const random = seeded(seed);
  const filled = (form: string, depth: number) =>
    form.replace(/[§¤¶]/g, (hole) => expression(hole, depth - 1));
  const oneOf = (list: string, depth: number) => filled(random.pick(list.split(' ¦ ')), depth);
  function expression(hole: string, depth: number): string {
    const draw = random.next();
    if (depth <= 0 || draw < 0.1) return random.pick(['a', 'b', 'c', 'd']);
    if (hole === '§' && draw < 0.22) return oneOf(forms.loose, depth);
    if (hole === '§' && draw < 0.5) return filled(`§ ${random.pick(forms.infixes.split(' '))} ¤`, depth);
    return oneOf(hole !== '¶' && draw < 0.62 ? forms.prefixed : forms.tight, depth);
  }
  const fileOf = (lines: string[]): string => forms.file.replace('…', () => lines.join(''));
  const drawn = Array.from({ length: count }, () => `  ${oneOf(forms.statements, DEPTH)}\n`).filter(
    (line) => line.length < LONGEST,
  );
  const parsed = parseAll(
    language,
    drawn.map((line) => fileOf([line])),
  );
  const lines = drawn.filter((_, i) => parsed[i]);
  return Array.from({ length: Math.ceil(lines.length / STATEMENTS_IN_FILE) }, (_, i) => ({
    path: `${i}/${forms.path}`,
    text: fileOf(lines.slice(i * STATEMENTS_IN_FILE, (i + 1) * STATEMENTS_IN_FILE)),
  }));
}
