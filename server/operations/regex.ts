import { field, say, type Message } from '../protocol/message.ts';
import type { Target } from '../protocol/targets.ts';
import { splitsCharacter, type Span } from '../text/lines.ts';
import { actionsOf } from './actions.ts';
import { Refusal } from './refusal.ts';
import { splice } from './splice.ts';
import { each, type Match, type RegexHit, type Search, type Step, type TargetKind } from './target.ts';

type RegexMatch = Match & RegexHit;

export function flagsOf({ regex = '', flags }: Target): string {
  // `\p{L}` means a letter only under the `u` flag, and silently means "p{L}" without it.
  return flags ?? (/\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(regex) ? 'mu' : 'm');
}

/** Whether a regex might never finish: it repeats a group, or repeats in three places. */
export function isRisky(regex: string): boolean {
  return /\)[*+{]/.test(regex) || regex.split(/[*+{]/).length > 3;
}

export function compileRegex(target: Target): RegExp | Refusal {
  const regex = target.regex!;
  try {
    return new RegExp(regex, `${flagsOf(target).replace('g', '')}g`);
  } catch (error) {
    return new Refusal('invalid-pattern', `${(error as Error).message}.`, { advice: adviceOn(target) });
  }
}

/** Other dialects set flags inside the regex, as in `(?i)`. */
function adviceOn(target: Step): Message {
  const inline = /\(\?([ims]+)\)/.exec(target.regex!);
  if (!inline) return 'Send a JavaScript regular expression.';
  const flags = [...new Set(flagsOf(target) + inline[1]!)].join('');
  const instead =
    inline[1] === 'i' && actionsOf(target).length === 0
      ? say`${field('ignoreCase', true)} to locate, or else ${field('flags', flags)}`
      : say`${field('flags', flags)}`;
  return say`JavaScript has no ${inline[0]}. Take it out, and send ${instead}.`;
}

/** `$1`, `$<name>`, `$&` and `$$`, as in `String.replace`. */
function expand(newText: string, whole: string, { groups, named }: RegexHit): string {
  return newText.replace(
    /\$(?:([$&])|(\d\d?)|<([^>]*)>)/g,
    (text, sign?: string, digits?: string, name?: string) => {
      if (sign) return sign === '$' ? '$' : whole;
      if (!digits) return named ? (named[name!] ?? '') : text;
      const used = Number(digits) <= groups.length ? digits : digits[0]!;
      const index = Number(used);
      return index >= 1 && index <= groups.length
        ? (groups[index - 1] ?? '') + digits.slice(used.length)
        : text;
    },
  );
}

/** sed and Python write a group as `\1`. Here that is text, as it must be for editing a sed script. */
function sedNotes(newText: string, { groups }: RegexHit): string[] {
  const number = /(?<!\\)\\([1-9])/.exec(newText)?.[1];
  return number && Number(number) <= groups.length
    ? [`\\${number} is written as it stands. For the regex's group ${number}, write $${number}.`]
    : [];
}

/** A second match that starts inside the only one and ends past it, as `aa` has in `aaa`. */
async function overlapping(
  regex: RegExp,
  hit: Span,
  text: string,
  runRegex: Search['runRegex'],
): Promise<RegexHit[]> {
  if (hit.to - hit.from < 2) return [];
  // The first character is skipped and not cut off, so that `^` and `\b` still see it.
  const later = new RegExp(`(?<=[^])(?:${regex.source})`, regex.flags);
  return (await runRegex(later, text.slice(hit.from)))
    .map((other) => ({ ...other, from: other.from + hit.from, to: other.to + hit.from }))
    .filter(({ from, to }) => from < hit.to && to > hit.to)
    .slice(0, 1);
}

export const regexTarget: TargetKind<RegexMatch> = {
  actions: ['newText', 'at', 'delete'],

  async find({ text }, step, { scope, runRegex }) {
    const regex = compileRegex(step);
    if (regex instanceof Refusal) return regex;
    const hits = await runRegex(regex, text.slice(scope.from, scope.to));
    if (hits.length === 1 && !step.all)
      hits.push(...(await overlapping(regex, hits[0]!, text.slice(scope.from, scope.to), runRegex)));
    const matches = hits
      .map((hit) => ({
        ...hit,
        from: hit.from + scope.from,
        to: hit.to + scope.from,
        captures: hit.groups.map((group) => group ?? ''),
      }))
      // `^` and `$` also match past the final newline, where there is no line.
      .filter(({ from }) => !(regex.multiline && from === text.length && text.endsWith('\n')));
    if (!matches.some(({ from, to }) => splitsCharacter(text, from) || splitsCharacter(text, to)))
      return matches;
    return new Refusal('invalid-pattern', 'The regex matches half of a character.', {
      advice: say`Send it with ${field('flags', 'mu')}.`,
    });
  },

  explain: (_source, { regex }) =>
    new Refusal('not-found', 'The regex matches nothing.', {
      advice: /\r|\\r/.test(regex!) ? 'Lines end in \\n here, whatever the file uses.' : undefined,
    }),

  change: each((source, match, step) => {
    const newText = step.newText ?? '';
    const whole = source.text.slice(match.from, match.to);
    const plan = splice(source, match, step, step.carried ? newText : expand(newText, whole, match));
    const notes = step.carried ? [] : sedNotes(newText, match);
    return plan instanceof Refusal ? plan : { ...plan, notes: [...(plan.notes ?? []), ...notes] };
  }),
};
