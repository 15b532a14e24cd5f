// The table of actions. An action that the schema gains fails to compile until it has a row here.
import type { Action } from '../protocol/fields.ts';
import type { Edit } from '../protocol/targets.ts';

interface ActionRow {
  /** Whether the match's present text is lost, unless `at` makes the edit an insertion. */
  readonly overwrites: boolean;
  /** It may go in one edit with another action. */
  readonly combines?: boolean;
  /** Beside this action, that field is an argument and no action: `value` fills a new column. */
  readonly takes?: Action;
}

const actions: Record<Action, ActionRow> = {
  newText: { overwrites: true },
  delete: { overwrites: true },
  value: { overwrites: true },
  rename: { overwrites: false },
  set: { overwrites: true },
  addRow: { overwrites: false },
  addColumn: { overwrites: false, takes: 'value' },
  addTable: { overwrites: false },
  align: { overwrites: false, combines: true },
  take: { overwrites: true },
  from: { overwrites: true },
};

export const actionNames = Object.keys(actions) as readonly Action[];

/** Whether a field asks for something. `false` does not, except as a `value`. */
export function isGiven(field: string, value: unknown): boolean {
  return value !== undefined && (value !== false || field === 'value');
}

export function actionsOf(edit: Edit): Action[] {
  const given = actionNames.filter((action) => isGiven(action, edit[action]));
  return given.filter((action) => !given.some((other) => actions[other].takes === action));
}

/** The actions of an edit that must each be its only one. */
export function exclusiveActionsOf(edit: Edit): Action[] {
  return actionsOf(edit).filter((action) => !actions[action].combines);
}

export function overwritesMatch(edit: Edit): boolean {
  return edit.at === undefined && actionsOf(edit).some((action) => actions[action].overwrites);
}
