// The `; key: value` lines of a query file, which say what its patterns cannot.

/** Node types or tokens. A `*` beside letters stands for any characters, as in `*_declarator`. */
export interface Names {
  readonly isEmpty: boolean;
  /** As they are written. */
  readonly words: readonly string[];
  has(name: string): boolean;
}

const FACT = /^; ([a-z-]+): (.*\S)/gm;

export class Facts {
  private readonly own: readonly RegExpExecArray[];
  private readonly defaults: readonly RegExpExecArray[];
  private readonly asked = new Set(['inherits']);

  /** The lines of `defaults` count only for a key that `text` lacks. */
  constructor(text: string, defaults = '') {
    this.own = [...text.matchAll(FACT)];
    this.defaults = [...defaults.matchAll(FACT)];
  }

  /** One for each line with this key. */
  values(key: string): string[] {
    this.asked.add(key);
    const lines = this.own.some((line) => line[1] === key) ? this.own : this.defaults;
    return lines.filter((line) => line[1] === key).map((line) => line[2]!);
  }

  last(key: string): string | undefined {
    return this.values(key).at(-1);
  }

  words(key: string): Set<string> {
    return new Set(this.values(key).flatMap((list) => list.split(/ +/)));
  }

  names(key: string): Names {
    return namesIn(this.values(key).join(' '));
  }

  /** Throws on a key that nobody has asked for, since a misspelt one would otherwise pass for a comment. */
  checkAllAsked(file: string): void {
    const unknown = this.own.find((line) => !this.asked.has(line[1]!));
    if (unknown) throw new Error(`${file} has the unknown fact "${unknown[1]!}".`);
  }
}

/** `list` has spaces between its names. */
export function namesIn(list: string): Names {
  const words = list.split(' ').filter(Boolean);
  const isGlob = (word: string): boolean => word.includes('*') && /\w/.test(word);
  const globs = words.filter(isGlob).map((glob) => new RegExp(`^${glob.replaceAll('*', '.*')}$`));
  const answers = new Map(words.map((word) => [word, true]));
  return {
    isEmpty: words.length === 0,
    words,
    has(name) {
      if (globs.length > 0 && !answers.has(name))
        answers.set(
          name,
          globs.some((glob) => glob.test(name)),
        );
      return answers.get(name) ?? false;
    },
  };
}
