// What opens, continues and closes a block, by a language's `keywords`. It judges one line or word, and pairs nothing.
import type { Language } from './language.ts';
import type { KeywordLists, Lexicon } from './lexicon.ts';

export type Keywords = Readonly<Record<keyof KeywordLists, ReadonlySet<string>>>;

const compiled = new WeakMap<Lexicon, Keywords>();

export function keywordsOf({ lexicon }: Language): Keywords {
  let keywords = compiled.get(lexicon);
  if (!keywords) {
    keywords = compile(lexicon.keywords ?? {});
    compiled.set(lexicon, keywords);
  }
  return keywords;
}

/** The words of a lexicon's list. */
function wordSet(list: string | undefined): ReadonlySet<string> {
  return new Set(list ? list.split(' ') : []);
}

function compile(lists: KeywordLists): Keywords {
  return {
    opens: wordSet(lists.opens),
    continues: wordSet(lists.continues),
    closes: wordSet(lists.closes),
    headers: wordSet(lists.headers),
    labels: wordSet(lists.labels),
    beforeOperand: wordSet(lists.beforeOperand),
    returns: wordSet(lists.returns),
    joinsAbove: wordSet(lists.joinsAbove),
    joinsBelow: wordSet(lists.joinsBelow),
  };
}

/** The marks that come before a member: `.`, `->`, `::`. */
export function memberMarks({ calls }: Lexicon): string[] {
  return calls?.members.split(' ') ?? ['.'];
}

/** Longer than any keyword. It bounds the search on a minified line. */
const KEYWORD_WIDTH = 40;

/** Whether a line ends in an opening mark or in a keyword such as `do`. `marks` are the characters that count. */
export function opensBlock(language: Language, line: string, marks = '([{'): boolean {
  const end = line.trimEnd().slice(-KEYWORD_WIDTH);
  if (end === '') return false;
  return marks.includes(end.at(-1)!) || keywordsOf(language).opens.has(/\w*$/.exec(end)![0]);
}

/** Whether a line starts with a closing bracket, a closing tag or a keyword such as `end`. */
export function closesBlock(language: Language, line: string): boolean {
  return /^\s*(?:[)\]}]|<\/)/.test(line) || keywordsOf(language).closes.has(firstWord(line));
}

/** Whether a line starts with a keyword such as `else`. */
export function continuesBlock(language: Language, line: string): boolean {
  return keywordsOf(language).continues.has(firstWord(line));
}

/** Whether a statement may start right after a token: `{`, `;`, `:` or a keyword such as `then`. */
export function precedesStatement(language: Language, token: string): boolean {
  return token === '{' || token === ';' || token === ':' || keywordsOf(language).opens.has(token);
}

function firstWord(line: string): string {
  return /^\s*(\w*)/.exec(line)![1]!;
}
