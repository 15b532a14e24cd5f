// Turns the matches of one edit into changes. A match inside another's capture is rewritten as part of that one.
import { Blocks } from '../../syntax/lexer/blocks.ts';
import { kindAt, Piece, pieceAfter, STRIDE } from '../../syntax/lexer/pieces.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import type { Change } from '../../text/changes.ts';
import { deadline } from '../../text/deadline.ts';
import { limits } from '../../text/limits.ts';
import { contains, countBreaks, type Span } from '../../text/lines.ts';
import { lineRange } from '../listing.ts';
import { coversLines, removeAll } from '../indent/placement.ts';
import { Refusal } from '../refusal.ts';
import { indentAt } from '../indent/reindent.ts';
import { splice } from '../splice.ts';
import type { Plan, Step } from '../target.ts';
import type { PatternMatch } from './captures.ts';
import { movableLines } from '../indent/fixed-lines.ts';
import { TextBuilder } from './text-builder.ts';
import { fill, type Filled } from './fill.ts';
import { checkOverrun } from './overrun.ts';
import type { Pattern } from './pattern.ts';
import { countedPieces, placedPieces, type Counted } from './pieces.ts';
import { compileTemplate, type Filling, type Template } from './template.ts';

type Outcome = Plan | Refusal;

interface Rewritten extends Counted {
  readonly lines: readonly string[];
}

export function rewrite(
  source: Source,
  pattern: Pattern,
  step: Step,
  matches: readonly PatternMatch[],
): Outcome[] {
  const template = compileTemplate(source, pattern, step.delete ? {} : step);
  if (template instanceof Refusal) return matches.map(() => template);
  const blocks = new Blocks(readSource(source));
  const filling: Filling = {
    source,
    blocks,
    pattern,
    template,
    linesOf: (span) => movableLines(blocks.reader, span),
  };
  if (step.at) return matches.map((match) => splice(source, match, step, textBeside(filling, match)));
  const overruns = matches.map((match) => checkOverrun(filling, match));
  const refusal = overruns.find((overrun) => overrun instanceof Refusal);
  if (refusal) return matches.map(() => refusal);
  const outcomes = template.text === '' ? deletions(source, matches) : replacements(filling, matches);
  return outcomes.map((outcome, i) => {
    const note = overruns[i];
    if (typeof note !== 'string' || outcome instanceof Refusal) return outcome;
    return { ...outcome, notes: [note, ...(outcome.notes ?? [])] };
  });
}

function textBeside(filling: Filling, match: PatternMatch): string {
  const { source, template } = filling;
  if (template.slots.size === 0) return template.text;
  const [lead, trail] = margins(template);
  const start = coversLines(source, match) ? lead.replace(/[ \t]*$/, indentAt(source, match.from)) : lead;
  return start + fill(filling, match).builder.toString() + trail;
}

function deletions(source: Source, matches: readonly PatternMatch[]): Plan[] {
  const outermost: PatternMatch[] = [];
  for (const match of matches.toSorted((a, b) => a.from - b.from || b.to - a.to))
    if (match.to > (outermost.at(-1)?.to ?? 0)) outermost.push(match);
  const removals = removeAll(source, outermost);
  const changes = new Map(outermost.map((match, i) => [match, [removals[i]!]]));
  return matches.map((match) => ({ changes: changes.get(match) ?? [] }));
}

function replacements(filling: Filling, matches: readonly PatternMatch[]): Outcome[] {
  const tick = deadline(limits.patternMs * 5, 'Rewriting the matches');
  const plans = new Map<Span, Plan>();
  /** A stack of the rewritten matches that are not yet part of an outer one. The earliest in the text is on top. */
  const pending: (Rewritten & { match: PatternMatch; height: number })[] = [];
  for (const match of matches.toSorted((a, b) => b.from - a.from || a.to - b.to)) {
    tick();
    const inner: typeof pending = [];
    while (pending.length > 0 && match.taken.some((capture) => contains(capture, pending.at(-1)!)))
      inner.push(pending.pop()!);
    const height = inner.reduce((most, child) => Math.max(most, child.height + 1), 0);
    if (height > limits.nesting)
      return matches.map(
        () => new Refusal('too-large', `Over ${limits.nesting} matches lie inside one another.`),
      );
    // Matches that overlap keep their own changes, and so are refused as an overlap.
    const overlapping = inner.some((child, i) => i > 0 && child.from < inner[i - 1]!.to);
    if (!overlapping) for (const child of inner) plans.set(child.match, { changes: [] });

    const filled = fill(
      { ...filling, linesOf: (span) => linesWith(filling, span, overlapping ? [] : inner) },
      match,
    );
    const lines = withMargins(filling, match, filled);
    const change: Change = { from: match.from, to: match.to, insert: lines.join('\n') };
    const { reused, builder } = filled;
    const pieces = countedPieces(filling.source.text, match, reused, overlapping ? [] : inner, builder.solid);
    const notes = lostComments(filling, match, filled, change);
    plans.set(match, { changes: [change], notes });
    pending.push({ from: match.from, to: match.to, lines, pieces, match, height });
  }
  for (const { match, pieces } of pending) {
    const plan = plans.get(match)!;
    plans.set(match, { ...plan, pieces: placedPieces(plan.changes[0]!.insert, pieces) });
  }
  return matches.map((match) => plans.get(match)!);
}

function linesWith({ blocks: { reader } }: Filling, span: Span, inner: readonly Rewritten[]): string[] {
  const builder = new TextBuilder('');
  let from = span.from;
  for (const child of inner) {
    if (!contains(span, child)) continue;
    builder.add(movableLines(reader, { from, to: child.from }));
    builder.add(child.lines);
    from = child.to;
  }
  builder.add(movableLines(reader, { from, to: span.to }));
  return builder.lines;
}

function margins({ text, items }: Pick<Template, 'text' | 'items'>): [string, string] {
  return items.length === 0 ? [text, ''] : [items[0]!.space, text.slice(items.at(-1)!.to)];
}

/** Adds `newText`'s leading and trailing white space, except what the pattern has too or the file already has there. */
function withMargins(
  { source, blocks, pattern, template }: Filling,
  match: Span,
  { builder, endsLine }: Filled,
): string[] {
  const depth = indentAt(source, match.from);
  const [lead, trail] = margins(template);
  const [ownLead, ownTrail] = margins(pattern.fragment);
  const lineEnd = /[ \t]*(?:\n|$)/y;
  lineEnd.lastIndex = match.to;
  const atEnd = lineEnd.test(source.text);
  const above = Math.max(0, countBreaks(lead) - countBreaks(ownLead));
  const commented = blocks.reader.next(match.to)?.kind === 'comment';
  const below = Math.max(
    countBreaks(trail) - Math.max(countBreaks(ownTrail), atEnd || commented ? 1 : 0),
    endsLine && !atEnd ? 1 : 0,
  );

  const whole = new TextBuilder(depth);
  if (above > 0) whole.add(`${'\n'.repeat(above)}${depth}`.split('\n'));
  else if (!blocks.opensLine(match.from) && !ownLead && !template.text.includes('\n')) whole.add([lead]);
  whole.add(builder.lines);
  if (below > 0) whole.add(`${'\n'.repeat(below)}${atEnd ? '' : depth}`.split('\n'));
  else if (!atEnd && !ownTrail && !trail.includes('\n')) whole.add([trail]);
  return whole.lines;
}

/** A note for a comment that stood in the match, outside every capture, and so was deleted. */
function lostComments(
  { source, blocks, pattern }: Filling,
  match: PatternMatch,
  { reused }: Filled,
  change: Change,
): string[] {
  const { pieces } = blocks.reader;
  const spared = [...match.taken, ...reused];
  for (let i = pieceAfter(pieces, match.from); pieces[i]! < match.to; i += STRIDE) {
    const span = { from: pieces[i]!, to: pieces[i + 1]! };
    if (kindAt(pieces, i) !== Piece.comment || spared.some((kept) => contains(kept, span))) continue;
    const comment = source.text.slice(span.from, span.to).trim();
    if (!change.insert.includes(comment) && !pattern.fragment.text.includes(comment))
      return [`The comment on ${lineRange(source.lines.covering(span))} was inside the match, and is gone.`];
  }
  return [];
}
