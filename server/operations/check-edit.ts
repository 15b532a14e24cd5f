// Whether an edit's fields make sense together. A field that would do nothing is refused by name.
import type { Edit, Target } from '../protocol/targets.ts';
import { toLf } from '../text/lines.ts';
import { hasTarget, targetFields } from './locate.ts';
import { Refusal } from './refusal.ts';
import type { Step, TargetKind } from './target.ts';

const actions = [
  'newText',
  'delete',
  'value',
  'rename',
  'set',
  'addRow',
  'addColumn',
  'addTable',
  'align',
  'from',
] as const;
const naming = ['path', 'uri', 'version', 'encoding'];

const invalid = (problem: string, advice?: string): Refusal =>
  new Refusal('invalid-params', problem, { advice });
const quoted = (fields: readonly string[]): string => fields.map((field) => `"${field}"`).join(' and ');

/** The fields that are there. `false` asks for nothing, except as a `value`. */
function given(edit: object): string[] {
  return Object.entries(edit).flatMap(([field, value]) =>
    value === undefined || (value === false && field !== 'value') ? [] : [field],
  );
}

function only(edit: Edit, action: string, others: readonly string[]): Refusal | undefined {
  const extra = given(edit).filter((field) => field !== action && !others.includes(field));
  return extra.length > 0
    ? invalid(
        `${quoted(extra)} cannot go with "${action}".`,
        'Send it as an edit of its own, or leave it out.',
      )
    : undefined;
}

export function checkTarget(target: Target): Refusal | undefined {
  const fields = targetFields.filter((field) => target[field] !== undefined);
  if (fields.length > 1)
    return invalid(
      `${quoted(fields)} are each a target, and only one can be given.`,
      `Put the wider one inside "within", as in "within": {"symbol": "parse"}.`,
    );
  const loose = given(target).filter(
    (field) =>
      (['row', 'column', 'columns'].includes(field) && target.table === undefined) ||
      (field === 'flags' && target.regex === undefined),
  );
  if (loose.length > 0)
    return invalid(`${quoted(loose)} needs ${loose[0] === 'flags' ? '"regex"' : '"table"'}.`);
  if (target.all && target.occurrence) return invalid('"all" and "occurrence" cannot both be given.');
  if (!target.within) return undefined;
  return hasTarget(target.within) ? checkTarget(target.within) : invalid('"within" names no target.');
}

/** Whether an edit creates, deletes or moves a whole file. */
export function isFileEdit(edit: Edit): boolean {
  return edit.create !== undefined || edit.moveTo !== undefined || (edit.delete === true && !hasTarget(edit));
}

export function checkEdit(edit: Edit): Refusal | undefined {
  if (edit.accept !== undefined) return only(edit, 'accept', ['path', 'uri']);
  if (edit.patch !== undefined) return only(edit, 'patch', [...naming, 'tolerance', 'folder']);
  if (edit.folder !== undefined) return invalid('"folder" needs "patch".');
  if (isFileEdit(edit))
    return only(
      edit,
      edit.create !== undefined ? 'create' : edit.moveTo !== undefined ? 'moveTo' : 'delete',
      naming,
    );
  const fields = given(edit);
  const asked = actions.filter((action) => fields.includes(action));
  if (asked.length === 0)
    return invalid(
      'The edit does not say what to do.',
      'Add "newText", or another action such as "delete", "set" or "value".',
    );
  const clashing = asked.filter(
    (action) => action !== 'align' && !(action === 'value' && edit.addColumn !== undefined),
  );
  if (clashing.length > 1) return invalid(`${quoted(clashing)} cannot go in one edit.`, 'Send them as two.');
  if (edit.delete && edit.at) return invalid('"at" cannot go with "delete".');
  if (edit.move && !edit.from) return invalid('"move" needs "from".', 'To move a file, send "moveTo".');
  if (edit.glob !== undefined) {
    const extra = fields.filter((field) =>
      ['path', 'uri', 'version', 'move', 'lines', 'range'].includes(field),
    );
    if (extra.length > 0) return invalid(`${quoted(extra)} cannot go with "glob".`);
  }
  return checkTarget(edit) ?? (edit.from && checkTarget(edit.from));
}

/** Refuses an action that this kind of target does not take. */
export function checkActions(kind: TargetKind, step: Step): Refusal | undefined {
  const fields = given(step).filter((field) => field !== 'from');
  const unknown = [...actions, 'at', 'upsert'].filter(
    (field) => fields.includes(field) && !(kind.actions as readonly string[]).includes(field),
  );
  return unknown.length > 0
    ? invalid(
        `${quoted(unknown)} does not apply to this target in this file.`,
        `It takes: ${kind.actions.join(', ')}.`,
      )
    : undefined;
}

/** Whether a target goes by place alone, and so cannot notice that the file has changed. */
export function isBlind(target: Target): boolean {
  if (target.lines || target.range) return true;
  return (
    (target.regex !== undefined || !hasTarget(target)) &&
    target.within !== undefined &&
    isBlind(target.within)
  );
}

/** A target or an edit with `\n` endings and no BOM in its texts. */
export function withPlainTexts<T extends Target & Pick<Edit, 'newText' | 'from'>>(target: T): T {
  const plain = { ...target };
  const marked = target.oldText?.startsWith('\ufeff');
  for (const field of ['oldText', 'pattern', 'newText'] as const) {
    const text = target[field];
    if (text !== undefined) plain[field] = toLf(marked ? text.replace(/^\ufeff/, '') : text);
  }
  if (target.within) plain.within = withPlainTexts(target.within);
  if (target.from) plain.from = withPlainTexts(target.from);
  return plain;
}
