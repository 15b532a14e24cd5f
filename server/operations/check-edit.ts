// Whether an edit's fields make sense together. A field that would do nothing is refused by name.
import { actionFields, targetFields, type FieldRow } from '../protocol/fields.ts';
import { field, joined, phrase, say, type FieldName, type Message } from '../protocol/message.ts';
import type { Edit, Target } from '../protocol/targets.ts';
import { toLf } from '../text/lines.ts';
import { actionNames, actionsOf, exclusiveActionsOf, isGiven } from './actions.ts';
import { hasTarget, kindFields, positionFields } from './kinds.ts';
import { Refusal } from './refusal.ts';
import type { Step, TargetKind } from './target.ts';

const FILE_FIELDS: readonly (keyof Edit)[] = ['path', 'uri', 'version', 'encoding'];
/** What only a single file can have. */
const NOT_WITH_GLOB: readonly string[] = ['path', 'uri', 'version', 'move', ...positionFields];

/** The fields that qualify another, each with that other: `row` with `table`. */
function qualifiersIn(rows: Record<string, FieldRow>): Map<string, keyof Edit> {
  return new Map(Object.entries(rows).flatMap(([field, { of }]) => (of ? [[field, of] as const] : [])));
}

const TARGET_QUALIFIERS = qualifiersIn(targetFields);
/** The fields that a kind takes only if it lists them. Any kind takes `from`, which it gets as `newText`. */
const KIND_SPECIFIC = [
  ...actionNames.filter((action) => action !== 'from'),
  ...[...qualifiersIn(actionFields).keys()].sort(),
] as (keyof Edit)[];

const invalid = (problem: Message, advice?: Message): Refusal =>
  new Refusal('invalid-params', problem, { advice });
const quoted = (names: readonly FieldName[]): Message =>
  joined(
    names.map((name) => field(name)),
    ' and ',
  );

function given(edit: object): FieldName[] {
  return Object.entries(edit).flatMap(([field, value]) =>
    isGiven(field, value) ? [field as FieldName] : [],
  );
}

function only(edit: Edit, action: FieldName, others: readonly string[]): Refusal | undefined {
  const extra = given(edit).filter((field) => field !== action && !others.includes(field));
  return extra.length > 0
    ? invalid(
        say`${quoted(extra)} cannot go with ${field(action)}.`,
        'Send it as an edit of its own, or leave it out.',
      )
    : undefined;
}

/** Beside another target, `cell` says where to look, as `within` does. */
function withCellAsScope<T extends Target>(target: T): T {
  const { cell, within, ...rest } = target;
  if (cell === undefined || !hasTarget(rest)) return target;
  const below = (scope: Target | undefined): Target =>
    scope ? { ...scope, within: below(scope.within) } : { cell };
  return { ...rest, within: below(within) } as T;
}

export function checkTarget(sent: Target): Refusal | undefined {
  const target = withCellAsScope(sent);
  const fields = kindFields.filter((field) => target[field] !== undefined);
  const narrowsUses = target.uses !== undefined && target.pattern !== undefined;
  const narrowsDocument = target.document !== undefined && target.symbol !== undefined;
  if (fields.length > (narrowsUses || narrowsDocument ? 2 : 1))
    return invalid(
      say`${quoted(fields)} are each a target, and only one can be given.`,
      say`Put the wider one ${phrase('nestWithin', say`inside ${field('within')}, as in ${field('within')}: {${field('symbol', 'parse')}}`)}.`,
    );
  const loose = given(target).filter((field) => {
    const qualified = TARGET_QUALIFIERS.get(field);
    return qualified !== undefined && !fields.some((field) => field === qualified);
  });
  if (loose.length > 0)
    return invalid(say`${quoted(loose)} needs ${field(TARGET_QUALIFIERS.get(loose[0]!)!)}.`);
  if (target.all && target.occurrence)
    return invalid(say`${field('all')} and ${field('occurrence')} cannot both be given.`);
  if (target.outside && !hasTarget(target)) return invalid(say`${field('outside')} needs a target to limit.`);
  return checkInner(target, 'within') ?? checkInner(target, 'outside');
}

function checkInner(target: Target, name: 'within' | 'outside'): Refusal | undefined {
  const inner = target[name];
  if (!inner) return undefined;
  return hasTarget(inner) ? checkTarget(inner) : invalid(say`${field(name)} names no target.`);
}

function fileActionOf(edit: Edit): 'create' | 'moveTo' | 'delete' | undefined {
  if (edit.create !== undefined) return 'create';
  if (edit.moveTo !== undefined) return 'moveTo';
  return edit.delete === true && !hasTarget(edit) ? 'delete' : undefined;
}

/** Whether an edit creates, deletes or moves a whole file. */
export function isFileEdit(edit: Edit): boolean {
  return fileActionOf(edit) !== undefined;
}

/** Whether an edit renames a symbol with its uses. In a data file, the same fields rename one key. */
export function isRename({ symbol, uses, rename }: Edit): boolean {
  return rename !== undefined && (symbol ?? uses) !== undefined;
}

export function checkEdit(edit: Edit): Refusal | undefined {
  if (edit.accept !== undefined) return only(edit, 'accept', ['path', 'uri']);
  if (edit.patch !== undefined) return only(edit, 'patch', [...FILE_FIELDS, 'tolerance', 'folder']);
  if (edit.folder !== undefined) return invalid(say`${field('folder')} needs ${field('patch')}.`);
  const fileAction = fileActionOf(edit);
  if (fileAction)
    return only(edit, fileAction, fileAction === 'moveTo' ? [...FILE_FIELDS, 'imports'] : FILE_FIELDS);
  if (edit.imports) return invalid(say`${field('imports')} needs ${field('moveTo')}.`);
  if (actionsOf(edit).length === 0)
    return invalid(
      'The edit does not say what to do.',
      say`Add ${field('newText')}, or another action such as ${field('delete')}, ${field('set')} or ${field('value')}.`,
    );
  const clashing = exclusiveActionsOf(edit);
  if (clashing.length > 1)
    return invalid(say`${quoted(clashing)} cannot go in one edit.`, 'Send them as two.');
  if (edit.delete && edit.at) return invalid(say`${field('at')} cannot go with ${field('delete')}.`);
  if (edit.move && !edit.from)
    return invalid(
      say`${field('move')} needs ${field('from')}.`,
      say`To move a file, send ${field('moveTo')}.`,
    );
  if (edit.glob !== undefined) {
    // A rename's file holds the declaration, and its glob the uses.
    const spared = isRename(edit) ? FILE_FIELDS : [];
    const extra = given(edit).filter(
      (field) => NOT_WITH_GLOB.includes(field) && !spared.some((own) => own === field),
    );
    if (extra.length > 0) return invalid(say`${quoted(extra)} cannot go with ${field('glob')}.`);
  }
  return checkTarget(edit) ?? (edit.from && checkTarget(edit.from));
}

/** Refuses an action that this kind of target does not take. */
export function checkActions(kind: TargetKind, step: Step): Refusal | undefined {
  const unknown = KIND_SPECIFIC.filter(
    (field) => isGiven(field, step[field]) && !kind.actions.includes(field),
  );
  return unknown.length > 0
    ? invalid(
        say`${quoted(unknown)} does not apply to this target in this file.`,
        say`It takes: ${joined(
          kind.actions.map((name) => field(name)),
          ', ',
        )}.`,
      )
    : undefined;
}

/** A target or an edit with `\n` endings and no BOM in its texts. */
export function withPlainTexts<T extends Target & Pick<Edit, 'newText' | 'from'>>(sent: T): T {
  const target = withCellAsScope(sent);
  const plain = { ...target };
  const marked = target.oldText?.startsWith('\ufeff');
  for (const field of ['oldText', 'pattern', 'newText'] as const) {
    const text = target[field];
    if (text !== undefined) plain[field] = toLf(marked ? text.replace(/^\ufeff/, '') : text);
  }
  if (target.within) plain.within = withPlainTexts(target.within);
  if (target.outside) plain.outside = withPlainTexts(target.outside);
  if (target.from) plain.from = withPlainTexts(target.from);
  return plain;
}
