// What a diff from git says besides the text: line endings, the BOM, and whether the file is executable.
import { Refusal } from '../../operations/refusal.ts';
import { withoutBom } from '../../text/bom.ts';
import { utf8 } from '../../text/codecs.ts';
import { Content } from '../../text/content.ts';
import { splitLines } from '../../text/lines.ts';
import type { Document } from '../document.ts';
import { missingFile } from '../refusals/elsewhere.ts';
import type { Failure } from '../refusals/report.ts';
import type { Draft } from './drafts.ts';
import type { DraftMatches } from './match.ts';
import type { Planning } from './planning.ts';
import { failureOf, type PlacedStep } from './steps.ts';

/**
 * Gives a draft the endings and the BOM that its hunks spell, if those hunks quote `before` byte for byte. One that
 * does not was written without regard to them, and the file keeps its own.
 */
export function takeSpeltBytes(draft: Draft, before: Document, matched: readonly DraftMatches[]): void {
  const { content } = before;
  const isSpelt = matched.every(({ step, document }) => step.hunk?.spelt && document === before);
  if (!isSpelt || content.conventions.codec !== utf8 || content.hasStrays) return;
  const mayDiffer =
    content.conventions.bom > 0 ||
    content.raw !== content.text ||
    matched.some(({ step }) => /[\r\ufeff]/.test(step.hunk!.spelt!.newText));
  if (!mayDiffer) return;
  const lines = splitLines((content.conventions.bom > 0 ? '\ufeff' : '') + content.raw);
  let raw = '';
  let next = 0;
  for (const { step, matches } of matched) {
    const { oldText, newText } = step.hunk!.spelt!;
    const first = before.source.lines.numberAt(matches[0]!.from) - 1;
    const end = first + splitLines(oldText).length;
    const old = lines.slice(first, end).join('');
    if (first < next || (old !== oldText && `${old}\n` !== oldText)) return;
    raw += lines.slice(next, first).join('') + (step.hunk!.unended ? newText.slice(0, -1) : newText);
    next = end;
  }
  const spelt = Content.encode(raw + lines.slice(next).join(''), utf8, false);
  const planned = draft.document!.content;
  if (!(spelt instanceof Content) || spelt.text !== withoutBom(planned.text)) return;
  if (spelt.version === planned.version) return;
  draft.respell(spelt);
  draft.note('The line endings and the BOM are as the diff spells them.');
}

/** Makes files executable or not. As in git, whoever may read a file may then run it. */
export async function planModes(
  { drafts, client }: Planning,
  steps: readonly PlacedStep[],
): Promise<Failure[]> {
  const failures: Failure[] = [];
  for (const placed of steps) {
    const draft = await drafts.of(placed.places[0]!);
    if (draft instanceof Refusal) failures.push(failureOf(placed, draft));
    else if (!draft.document) failures.push(failureOf(placed, missingFile(client, draft.place)));
    else {
      setExecutable(draft, placed.step.executable!);
      draft.touch(placed.edit);
    }
  }
  return failures;
}

function setExecutable(draft: Draft, executable: boolean): void {
  if (process.platform === 'win32') return draft.note('The mode was left out: Windows has none.');
  const { mode = 0o666 & ~process.umask(), uid, gid } = draft.permissions ?? draft.before.stats ?? {};
  if (((mode & 0o100) !== 0) === executable) return;
  draft.permit({ mode: executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111, uid, gid });
  draft.note(executable ? 'Made executable.' : 'Made not executable.');
}
