// Has the guards judge a draft, once for each document that it comes to hold.
import { checkResult } from '../../operations/plan.ts';
import type { Refusal } from '../../operations/refusal.ts';
import { yielding } from '../../syntax/yielding.ts';
import type { Document } from '../document.ts';
import type { Draft } from './drafts.ts';

/** The notes for the answer, or a refusal. */
type Verdict = readonly string[] | Refusal;

const verdicts = new WeakMap<Draft, { document: Document | undefined; verdict: Verdict }>();

export async function verdictOn(draft: Draft, force = false): Promise<Verdict> {
  const { document } = draft;
  const known = verdicts.get(draft);
  if (known && known.document === document) return known.verdict;
  const verdict = await yielding(() => checkDraft(draft, force));
  verdicts.set(draft, { document, verdict });
  return verdict;
}

function checkDraft({ document, base, changes }: Draft, force: boolean): Verdict {
  if (!document || document.link || document.content.binary) return [];
  const { source } = document;
  if (!base)
    return checkResult(source.withText(''), source, [{ from: 0, to: 0, insert: source.text }], force);
  return changes.length > 0 ? checkResult(base.source, source, changes, force) : [];
}
