// Members that commas part, such as an enum's variants: the commas that a new one needs beside them.
import type { Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource, tokenize } from '../../syntax/tokens.ts';
import type { Change } from '../../text/changes.ts';

export function isInCommaList(source: Source, { from, to, statement }: Declaration): boolean {
  const reader = readSource(source);
  return !statement && (reader.nextCode(to)?.text === ',' || reader.previousCode(from)?.text === ',');
}

/** A text whose code ends in `ending`, in place of any comma that it had. A comment after the code stays last. */
export function endedWith(source: Source, text: string, ending: string): string {
  const last = tokenize(text, source.language).findLast(({ kind }) => kind !== 'comment');
  if (!last) return text;
  return text.slice(0, last.text === ',' ? last.from : last.to) + ending + text.slice(last.to);
}

/** An insertion beside a member, with a comma between the two, and one before whatever follows both. */
export function withCommas(source: Source, member: Declaration, insertion: Change): Change[] {
  const isLast = insertion.from >= member.to && readSource(source).nextCode(member.to)?.text !== ',';
  if (isLast) return [{ from: member.to, to: member.to, insert: ',' }, insertion];
  return [{ ...insertion, insert: endedWith(source, insertion.insert, ',') }];
}
