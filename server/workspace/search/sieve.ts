// Tells from a file's bytes whether it may hold what a search wants. It never rules out a file that does.
import { textOf } from '../../disk/readable.ts';
import type { Grammars } from '../../syntax/grammars.ts';
import type { Language } from '../../syntax/language.ts';
import { limits } from '../../text/limits.ts';
import { bytePatterns, type Words } from '../../text/words.ts';

/** How many files are read to learn which of several words is the rarest, and how large they may be. */
const SAMPLE_FILES = 40;
const SAMPLE_BYTES = 100_000;

export class Sieve {
  /** A file of the language must pass every test. */
  private readonly tests = new Map<Language, readonly RegExp[]>();
  /** The languages that a file may be in when its name shows none: its first line can name an interpreter. */
  private readonly unnamed: readonly Language[];
  /** Whether every language has a test, or none has. */
  private readonly testsAll: boolean;
  readonly testsNone: boolean;
  /** Whether there is one test in all, so that a file passes if it holds what `patternsFor` gives. */
  readonly hasOneTest: boolean;

  constructor(
    private readonly grammars: Pick<Grammars, 'languages' | 'languageOf'>,
    wordsIn: (language: Language) => Words,
    ignoreCase = false,
  ) {
    const compiled = new Map<string, RegExp[]>();
    for (const language of grammars.languages) {
      const words = wordsIn(language);
      const key = JSON.stringify(words);
      const tests =
        compiled.get(key) ?? bytePatterns(words, ignoreCase).map((pattern) => new RegExp(pattern));
      compiled.set(key, tests);
      this.tests.set(language, tests);
    }
    this.unnamed = grammars.languages.filter(({ format, interpreters }) => format === 'text' || interpreters);
    this.testsAll = [...compiled.values()].every(({ length }) => length > 0);
    this.testsNone = [...compiled.values()].every(({ length }) => length === 0);
    this.hasOneTest = [...compiled.values()].flat().length === 1;
  }

  /** Whether a file passes whatever is in it. */
  passesUnread(real: string): boolean {
    return !this.testsAll && this.testsOf(real).some(({ length }) => length === 0);
  }

  /** A file that is missing, too large or unreadable passes, so that whoever loads it can say why. */
  passes(real: string): boolean {
    if (this.passesUnread(real)) return true;
    const bytes = textOf(real, 'latin1', limits.fileBytes);
    return bytes === undefined || this.testsOf(real).some((tests) => tests.every((test) => test.test(bytes)));
  }

  /** Regexes of which a file that passes by its bytes holds one: for each language, that of its rarest word. */
  patternsFor(reals: readonly string[]): string[] {
    const lists = [...new Set(this.tests.values())].filter(({ length }) => length > 0);
    const step = Math.ceil(reals.length / SAMPLE_FILES);
    const sample = lists.some(({ length }) => length > 1)
      ? reals.filter((_, i) => i % step === 0).map((real) => textOf(real, 'latin1', SAMPLE_BYTES) ?? '')
      : [];
    const rarest = (tests: readonly RegExp[]): string => {
      const hits = tests.map((test) => sample.filter((bytes) => test.test(bytes)).length);
      return tests[hits.indexOf(Math.min(...hits))]!.source;
    };
    return [...new Set(lists.map(rarest))];
  }

  private testsOf(real: string): (readonly RegExp[])[] {
    const language = this.grammars.languageOf(real);
    const languages = language.format === 'text' ? this.unnamed : [language];
    return [...new Set(languages.map((one) => this.tests.get(one) ?? []))];
  }
}
