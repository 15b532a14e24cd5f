// Where a file starts for new code: below its shebang, its licence, and the statements that must come first.
import { LICENCE } from '../../syntax/code/comments.ts';
import { matchEnd } from '../../syntax/code/head.ts';
import { outlineRulesOf, type OutlineRules } from '../../syntax/code/rules.ts';
import { frontMatter } from '../../syntax/data/front-matter.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource, tokenize } from '../../syntax/tokens.ts';

const SHEBANG = /#!(?!\[).*/y;
/** What a format without facts of its own may open with: a shebang, an XML declaration, or YAML's directives. */
const OPENING = /#!.*|<\?xml\s[^>]*>|(?:%YAML.*\n(?:%.*\n)*)---(?=\n)/y;
const BLANKS = /\s*/y;

/** The offset of the line at which `newText` goes, for `at: "start"`. */
export function fileStart(source: Source, newText: string): number {
  const { text, lines } = source;
  const lineAfter = (end: number): number => (end === 0 ? 0 : lines.start(lines.numberAt(end - 1) + 1));
  if (matchEnd(SHEBANG, newText, 0)) return 0;
  const rules = outlineRulesOf(source);
  if (rules) return lineAfter(prologueEnd(source, rules, newText.trimStart()));
  const matter = source.language.format === 'markdown' ? frontMatter(source) : undefined;
  return lineAfter(matter?.span.to ?? matchEnd(OPENING, text, 0) ?? 0);
}

/** New text that is itself part of a prologue goes below only the parts that come before its kind. */
function prologueEnd(source: Source, rules: OutlineRules, newText: string): number {
  const { text } = source;
  if (matchEnd(rules.first, newText, 0)) return matchEnd(SHEBANG, text, 0) ?? 0;
  let end = 0;
  for (
    let next: number | undefined = 0;
    next !== undefined;
    next = matchEnd(rules.first, text, matchEnd(BLANKS, text, end)!)
  )
    end = next;

  const code = tokenize(newText.slice(0, 5000), source.language).find(({ kind }) => kind !== 'comment');
  const rankAt = (at: number): number =>
    rules.prologue.findIndex((statement) => matchEnd(statement, newText, at));
  const rank = [rankAt(0), code ? rankAt(code.from) : 0].find((one) => one >= 0);
  if (!code && rankAt(0) < 0) return end;
  return statementsEnd(source, rules.prologue.slice(0, rank), end);
}

function statementsEnd(source: Source, statements: readonly RegExp[], from: number): number {
  const { text } = source;
  const reader = readSource(source);
  let end = from;
  let isLicence = false;
  for (let next = reader.next(from); next;) {
    const { from: at, kind } = next;
    const matched = statements.map((statement) => matchEnd(statement, text, at)).find(Boolean);
    if (!matched && kind !== 'comment') break;
    const to = matched ? Math.max(next.to, closed(source, matched)) : next.to;
    isLicence ||= !matched && end === from && LICENCE.test(next.text);
    // A licence ends at a blank line. Without one, the comment may as well be the doc of what follows.
    const isHeader =
      isLicence && (next.text.includes('\n') || /^[ \t]*\n[ \t]*\n/.test(text.slice(to, to + 80)));
    if (matched || isHeader) end = to;
    if (isHeader) isLicence = false;
    next = reader.next(to);
  }
  return end;
}

/** A statement whose pattern ends in `(` runs to that bracket's mate. */
function closed(source: Source, end: number): number {
  if (source.text[end - 1] !== '(') return end;
  const reader = readSource(source);
  let depth = 1;
  for (let next = reader.next(end); next; next = reader.next(next.to)) {
    depth += Number(next.kind === 'open') - Number(next.kind === 'close');
    if (depth === 0) return next.to;
  }
  return end;
}
