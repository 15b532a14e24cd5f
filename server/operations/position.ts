// The targets that go by place alone: `lines`, `range`, and the whole file.
import { atEither, field, say } from '../protocol/message.ts';
import { outlineRulesOf } from '../syntax/code/rules.ts';
import type { Source } from '../syntax/source.ts';
import { isBlank } from '../text/indent.ts';
import { contains, splitsCharacter, type Span } from '../text/lines.ts';
import { fileStart } from './code/prologue.ts';
import { setAtDepth } from './indent/depth.ts';
import { insertBeside, insertLines, removeLines, textFor } from './indent/placement.ts';
import { Refusal } from './refusal.ts';
import { reindent } from './indent/reindent.ts';
import { splice } from './splice.ts';
import { each, type Step, type TargetKind } from './target.ts';

const inside = (span: Span, scope: Span): Span[] => (contains(scope, span) ? [span] : []);

function pastTheEnd({ lines }: Source, step: Step): Refusal {
  return new Refusal('not-found', `That place is not there: the file has ${lines.count} lines.`, {
    advice: isReading(step) ? undefined : say`To add to the end, send ${field('at', 'end')} with no target.`,
  });
}

const isReading = (step: Step): boolean => step.newText === undefined && !step.delete && !step.from;

export const linesTarget: TargetKind = {
  actions: ['newText', 'at', 'delete'],

  find({ lines }, step, { scope }) {
    const [first, last] = step.lines!;
    if (last < first)
      return new Refusal('invalid-params', say`${field('lines')} runs backwards, from ${first} to ${last}.`);
    if ((isReading(step) ? first : last) > Math.max(1, lines.count)) return [];
    return inside({ from: lines.start(first), to: lines.start(last + 1) }, lines.around(scope));
  },

  explain: pastTheEnd,

  change: each((source, match, step) => {
    const { newText = '', at } = step;
    if (at === 'before' || at === 'after') {
      return {
        changes: [source.text ? insertBeside(source, match, at, newText) : insertLines(source, 0, newText)],
      };
    }
    if (at) return splice(source, match, step);
    if (newText === '') return { changes: [removeLines(source, match)] };
    const ending = source.text[match.to - 1] === '\n' ? '\n' : '';
    const block = step.from?.lines ? newText : textFor(source, match.from, step);
    return { changes: [{ from: match.from, to: match.to, insert: block.replace(/\n$/, '') + ending }] };
  }),
};

export const rangeTarget: TargetKind = {
  actions: ['newText', 'at', 'delete'],

  find({ text, lines }, { range }, { scope }) {
    const from = lines.offsetAt(range!.start);
    const to = lines.offsetAt(range!.end);
    if (to < from) return new Refusal('invalid-params', say`${field('range')} ends before it starts.`);
    if (splitsCharacter(text, from) || splitsCharacter(text, to)) {
      return new Refusal(
        'invalid-params',
        say`${field('range')} cuts a character in two. Its columns count UTF-16 units.`,
      );
    }
    return range!.end.line > lines.count ? [] : inside({ from, to }, scope);
  },

  explain: pastTheEnd,
  change: each(splice),
};

/** A carried declaration at the margin, with the blank lines that part one of several lines from the file's code. */
function setOff(source: Source, declaration: string, offset: number): string {
  const { language, lines, text } = source;
  if (language.format !== 'code') return declaration;
  const block = reindent(source, declaration, '');
  const gapBeside = (at: number): string => {
    const touches = at >= 0 && at < text.length && !isBlank(lines.line(lines.numberAt(at)));
    return '\n'.repeat(touches && block.includes('\n') ? (outlineRulesOf(source)?.spacing ?? 1) : 0);
  };
  return `${gapBeside(offset - 1)}${block}\n${gapBeside(offset)}`;
}

/** Code that `from` carries to the top level loses the depth that it had. Whole lines and ranges stay as they are. */
function atMargin(source: Source, { newText = '', from }: Step): string {
  const isCode = source.language.format === 'code' && from && !from.lines && !from.range;
  return isCode ? setAtDepth(source, newText, '') : newText;
}

export const fileTarget: TargetKind = {
  actions: ['newText', 'at'],
  find: (_source, _step, { scope }) => [scope],
  explain: pastTheEnd,

  change: each((source, match, step) => {
    const { at, newText = '' } = step;
    if (at !== 'start' && at !== 'end') {
      return new Refusal('invalid-params', say`The edit has ${field('newText')} but no target.`, {
        advice: say`Add a target such as ${field('oldText')}, or ${atEither('start', 'end')}. To overwrite the file, send ${field('create')} with its ${field('version')}.`,
      });
    }
    const whole = source.lines.around(match);
    if (!newText) return { changes: [] };
    if (step.within)
      return { changes: [insertLines(source, at === 'start' ? whole.from : whole.to, newText)] };
    const offset = at === 'start' ? fileStart(source, newText) : whole.to;
    const block = step.from?.symbol ? setOff(source, newText, offset) : atMargin(source, step);
    const notes =
      at === 'start' && offset > 0
        ? [`Put below line ${source.lines.numberAt(offset - 1)}, as what is above must stay first.`]
        : [];
    return { changes: [insertLines(source, offset, block)], notes };
  }),
};
