import type { Source } from '../source.ts';
import type { Declaration } from './declarations.ts';
import { headOf, matchEnd } from './head.ts';
import { outlineRulesOf } from './rules.ts';

const SIGNATURE_WIDTH = 120;
/** Enough of a declaration to get past its decorators. */
const HEAD_CHARACTERS = 2000;

/** A declaration's opening on one short line, without decorators or body. */
export function signatureOf(source: Source, { from, to, body, nameAt }: Declaration): string {
  const { text, lines } = source;
  const end =
    body?.from ?? Math.min(to, parametersEnd(text, nameAt, to) ?? lines.end(lines.numberAt(nameAt)));
  const opening = text.slice(from, Math.min(end, from + HEAD_CHARACTERS));
  const rules = outlineRulesOf(source);
  // A header that is an attribute, as Elixir's `@doc` is, says no more of the signature than a decorator does.
  const starts = [rules?.decorator, rules?.attributes.isEmpty ? undefined : rules?.header];
  const head = starts.some((start) => matchEnd(start, opening, 0))
    ? headOf(source, opening).findLast(({ kind }) => kind !== 'export' && kind !== 'modifier')
    : undefined;
  const signature = opening
    .slice(head?.to ?? 0)
    .replace(/\s+/g, ' ')
    .replace(/([([]) |,? ([)\]])/g, '$1$2')
    .replace(/ ?(?:=>? ?)?[{[:;\\]? ?$/, '');
  return signature.length > SIGNATURE_WIDTH ? `${signature.slice(0, SIGNATURE_WIDTH - 1)}…` : signature;
}

/** A function with no body is all signature, however it is wrapped. */
function parametersEnd(text: string, nameAt: number, to: number): number | undefined {
  return /^[^=\n]*\(/.test(text.slice(nameAt, Math.min(to, nameAt + SIGNATURE_WIDTH))) ? to : undefined;
}
