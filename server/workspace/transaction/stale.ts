// Refuses an edit that was made for an older version, or that would overwrite a change the client has not seen.
import { overwritesMatch } from '../../operations/actions.ts';
import { addressingOf, kindOf } from '../../operations/kinds.ts';
import { clip, lineRange, listing } from '../../operations/listing.ts';
import { locateAll } from '../../operations/locate.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Match, Step } from '../../operations/target.ts';
import { aside, field, phrase, say, type Message } from '../../protocol/message.ts';
import type { Target } from '../../protocol/targets.ts';
import type { Source } from '../../syntax/source.ts';
import { difference, type Document } from '../document.ts';
import { runRegex } from '../documents/regex-runner.ts';
import type { Draft } from './drafts.ts';
import type { Planning } from './planning.ts';

/** In characters. */
export const DIFF_BUDGET = 800;

/** `old` is the version that the client had, if it is still stored. */
export function stale(problem: Message, old: Document | undefined, now: Document, advice: Message): Refusal {
  const { version } = now.content;
  const since = old ? ' Since then:' : '';
  return new Refusal('stale', say`${problem}${aside(` The file is now version ${version}.`)}${since}`, {
    version,
    ...(old && difference(old, now, DIFF_BUDGET)),
    advice,
  });
}

export function staleVersion(
  given: string,
  old: Document | undefined,
  now: Document,
  rebasable: boolean,
): Refusal {
  const problem = [
    phrase(
      'outdated',
      `The edit was made for version ${clip(given, 20)}${old ? '' : ', which is not stored'}.`,
    ),
  ];
  if (!old) return stale(problem, old, now, 'Read the file again.');
  const orRebase = rebasable ? say`, or with ${field('rebase', true)}` : '';
  return stale(
    problem,
    old,
    now,
    say`If it still holds, send it with ${phrase('newVersion', 'the new version')}${orRebase}.`,
  );
}

/** An edit by line numbers that names no version. */
export function unversioned(target: Target, { source, content }: Document): Refusal {
  const { lines, range } = target;
  const first = range ? range.start.line + 1 : (lines?.[0] ?? 1);
  const last = range ? range.end.line + 1 : (lines?.[1] ?? Infinity);
  const there: [number, number] = [first, Math.min(last, source.lines.count)];
  const shown =
    there[0] <= there[1]
      ? `In version ${content.version}, ${lineRange(there)}:\n${listing(source.lines, there, 280)}`
      : `Version ${content.version} has ${source.lines.count} lines.`;
  return new Refusal(
    'stale',
    say`An edit by line numbers needs the ${field('version')} that they come from. ${shown}`,
    {
      version: content.version,
      forcible: true,
      advice: say`If these are the lines, add ${field('version', content.version)}, or ${field('force', true)}.`,
    },
  );
}

/** Notes what others changed since the client last saw a file, and refuses an edit that would overwrite it. */
export async function checkSeen(
  planning: Planning,
  draft: Draft,
  step: Step,
  matches: readonly Match[] | 'whole file',
): Promise<Refusal | undefined> {
  const version = planning.versionSeen(draft);
  const current = draft.before.document;
  if (version === undefined || !current || draft.hasVersion(version)) return undefined;
  const seen = await planning.recall(version, draft);
  draft.noteMissed(() =>
    seen
      ? difference(seen, current, DIFF_BUDGET)
      : { diff: '[the version last seen is not stored: read the file again]', cut: true },
  );
  if (step.version !== undefined) return undefined;
  if (matches !== 'whole file') {
    // After earlier edits of a sequence, `matches` lie in the draft's text and not in the file's.
    const inFile =
      draft.document === draft.base ? matches : await locateAll(current.source, step, { runRegex });
    if (inFile instanceof Refusal || !(await overwritesUnseen(step, inFile, seen, current))) return undefined;
  }
  return stale(
    'Someone else has changed what this edit would overwrite.',
    seen,
    current,
    'If the edit still holds, send it again.',
  );
}

/** Whether an edit by name would overwrite something that is not as the client last saw it. */
async function overwritesUnseen(
  step: Step,
  matches: readonly Match[],
  seen: Document | undefined,
  now: Document,
): Promise<boolean> {
  if (matches.length === 0 || addressingOf(step) !== 'name' || !overwritesMatch(step)) return false;
  const then = seen && (await locateAll(seen.source, step, { runRegex }));
  if (!then || then instanceof Refusal) return true;
  const kind = kindOf(now.source, step);
  const textOf = (source: Source, match: Match): string =>
    kind.overwrites?.(source, { match, step }) ?? source.text.slice(match.from, match.to);
  const known = new Set(then.map((match) => textOf(seen.source, match)));
  return matches.some((match) => textOf(now.source, match) !== '' && !known.has(textOf(now.source, match)));
}
