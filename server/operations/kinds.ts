// The table of target kinds. A kind that the schema gains fails to compile until it has a row here.
import type { KindField } from '../protocol/fields.ts';
import type { Target } from '../protocol/targets.ts';
import { conflictsOf } from '../syntax/conflicts/markers.ts';
import { mayEmbed } from '../syntax/embedded/regions.ts';
import type { Source } from '../syntax/source.ts';
import { queryTarget } from './code/query.ts';
import { symbolTarget } from './code/symbol.ts';
import { mergedSymbolTarget } from './conflicts/symbols.ts';
import { conflictTarget } from './conflicts/target.ts';
import { keyTarget } from './data/target.ts';
import { delimitedTarget } from './delimited/target.ts';
import { reachOf } from './embedded/reach.ts';
import { throughRegions } from './embedded/target.ts';
import { sectionTarget } from './markdown/section.ts';
import { tableTarget } from './markdown/table.ts';
import { taskTarget } from './markdown/task.ts';
import { cellTarget } from './notebook/target.ts';
import { hunkTarget } from './patch/hunk.ts';
import { patternTarget } from './pattern/target.ts';
import { fileTarget, linesTarget, rangeTarget } from './position.ts';
import { quoteTarget } from './quote/target.ts';
import { regexTarget } from './regex.ts';
import type { Step, TargetKind } from './target.ts';
import { callsTarget } from './uses/calls.ts';
import { usesTarget } from './uses/target.ts';

/**
 * How a target picks its text, which decides how an edit is protected from changes that the client has not seen.
 * - `content`: it quotes the text, so it stops matching when that changes.
 * - `name`: it still matches, so the edit is refused if it would overwrite an unseen change.
 * - `position`: it matches whatever is there now, so the edit needs a `version`.
 * - `scope`: it may match anywhere, as `^` does, so it is as safe as its `within`.
 */
type Addressing = 'content' | 'name' | 'position' | 'scope';

interface KindRow {
  readonly addresses: Addressing;
  /** Whether the field's value is text of the file. If so, it can correct a wrong guess of the encoding. */
  readonly literal: boolean;
  /** A function where it depends on the file's format, or on the step's other fields. */
  readonly kind: TargetKind | ((source: Source, step: Step) => TargetKind);
}

const symbolOrKey = ({ language: { format } }: Source): TargetKind =>
  format === 'code' || format === 'text' ? symbolTarget : keyTarget;

const markdownOrDelimited = ({ language: { format } }: Source): TargetKind =>
  format === 'csv' ? delimitedTarget : tableTarget;

const usesOrCalls = (_: Source, { pattern }: Step): TargetKind =>
  pattern === undefined ? usesTarget : callsTarget;

const kinds: Record<KindField, KindRow> = {
  // It comes before `pattern`, the one other target that may go with it.
  uses: { addresses: 'content', literal: true, kind: usesOrCalls },
  oldText: { addresses: 'content', literal: true, kind: quoteTarget },
  pattern: { addresses: 'content', literal: true, kind: patternTarget },
  // It comes before `symbol`, which may go with it, and is then always a key path.
  document: { addresses: 'name', literal: false, kind: keyTarget },
  symbol: { addresses: 'name', literal: true, kind: symbolOrKey },
  section: { addresses: 'name', literal: true, kind: sectionTarget },
  table: { addresses: 'name', literal: true, kind: markdownOrDelimited },
  task: { addresses: 'name', literal: true, kind: taskTarget },
  conflict: { addresses: 'name', literal: false, kind: conflictTarget },
  cell: { addresses: 'name', literal: false, kind: cellTarget },
  regex: { addresses: 'scope', literal: false, kind: regexTarget },
  query: { addresses: 'name', literal: false, kind: queryTarget },
  lines: { addresses: 'position', literal: false, kind: linesTarget },
  range: { addresses: 'position', literal: false, kind: rangeTarget },
};

export const kindFields = Object.keys(kinds) as readonly KindField[];
export const positionFields = kindFields.filter((field) => kinds[field].addresses === 'position');

function rowOf(target: Target): KindRow | undefined {
  const field = kindFields.find((field) => target[field] !== undefined);
  return field && kinds[field];
}

export function hasTarget(target: Target): boolean {
  return rowOf(target) !== undefined;
}

export function kindOf(source: Source, step: Step): TargetKind {
  const kind = ownKindOf(source, step);
  const own = kind === symbolTarget && conflictsOf(source).real.length > 0 ? mergedSymbolTarget : kind;
  return mayEmbed(source) && reachOf(source, step) ? throughRegions(own, kindOf) : own;
}

/** The kind for the file's own text, whatever languages it has inside. */
function ownKindOf(source: Source, step: Step): TargetKind {
  if (step.hunk) return hunkTarget;
  const row = rowOf(step);
  if (!row && !step.within && source.language.notebook) return cellTarget;
  if (!row) return step.addTable ? sectionTarget : fileTarget;
  return typeof row.kind === 'function' ? row.kind(source, step) : row.kind;
}

/** With no target, an edit is for the whole of its `within`, or of the file. */
export function addressingOf(target: Target): Addressing {
  return rowOf(target)?.addresses ?? 'scope';
}

/** The target, or the one `within` it, that goes by position alone, and so cannot notice that the file has changed. */
export function positionalTarget(target: Target): Target | undefined {
  const addressing = addressingOf(target);
  if (addressing === 'position') return target;
  return addressing === 'scope' && target.within ? positionalTarget(target.within) : undefined;
}

/** What a step says that the file holds. */
export function literalsOf(step: Step): string[] {
  if (step.hunk) return [step.hunk.oldText];
  return kindFields.flatMap((field) => {
    const value = step[field];
    return kinds[field].literal && typeof value === 'string' ? [value] : [];
  });
}
