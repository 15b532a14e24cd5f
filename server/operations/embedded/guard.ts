// The guards for a language inside another: each region that changed is judged as a file of its own.
import { regionChanges } from '../../syntax/embedded/pairs.ts';
import { mayEmbed, regionAround, regionsOf, type Region } from '../../syntax/embedded/regions.ts';
import { withoutMagics } from '../../syntax/parsed-text.ts';
import type { Source } from '../../syntax/source.ts';
import { insertedSpans, mapOffset, type ChangeSet } from '../../text/changes.ts';
import { diffLines, tighten } from '../../text/diff.ts';
import { withoutBlanks } from '../../text/indent.ts';
import type { Check, Verdict } from '../guards/syntax.ts';
import { lineRange } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import { refusalInFile } from './match.ts';

/** Runs a syntax check on the file's own text, and on each region of code that the changes touch. */
export function checkWithRegions(before: Source, after: Source, changes: ChangeSet, check: Check): Verdict {
  if (!mayEmbed(after) || after.language.format === 'markdown') return check(before, after, changes);
  after.follow(before, changes);
  const isInside = insertedSpans(changes).every((span) => regionAround(regionsOf(after), span));
  const notes = isInside && !after.language.notebook ? [] : check(before, after, changes);
  if (notes instanceof Refusal) return notes;
  for (const { old, now } of regionChanges(before, after, changes).changed) {
    const verdict = now.standing === 'code' ? checkRegion(old, now, check) : [];
    if (!(verdict instanceof Refusal))
      notes.push(...verdict.map((note) => (now.cell ? `In cell ${now.cell.number}: ${note}` : note)));
    else if (!isTemplate(after, now)) return refusalInFile(now, verdict);
    else
      notes.push(
        `The code in ${lineRange(after.lines.covering(now))} is a template, so its syntax was not checked.`,
      );
  }
  return notes;
}

function checkRegion(old: Region | undefined, { source }: Region, check: Check): Verdict {
  const before = source.withText(withoutMagics(source, old?.source.text ?? ''));
  const changes = tighten(before.lines, diffLines(before.text, withoutMagics(source, source.text)));
  return check(before, before.edited(changes), changes);
}

function isTemplate({ language: { templateMarks } }: Source, { text }: Region): boolean {
  return templateMarks?.some((mark) => text.includes(mark)) ?? false;
}

/** Refuses changes of the file that would end their region early, as `"` does in an attribute. */
export function refuseEarlyEnd(source: Source, region: Region, changes: ChangeSet): Refusal | undefined {
  if (region.cell || region.standing === 'example' || !changes.some(({ insert }) => /["'<]/.test(insert)))
    return undefined;
  const after = source.edited(changes);
  const meant = withoutBlanks(after.text, { from: region.from, to: mapOffset(changes, region.to) });
  const isWhole = regionAround(regionsOf(after), meant) !== undefined;
  after.release();
  if (isWhole) return undefined;
  return new Refusal(
    'changes-meaning',
    `The new text would end the attribute or element that holds it, in ${lineRange(source.lines.covering(changes[0]!))}.`,
    { forcible: true, advice: 'Write it with other quotes, or with an escape.' },
  );
}
