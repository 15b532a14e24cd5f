// Arranges a command's fields as the params of `stet/edit`, and spells out the wildcard.
import { isFields, type Fields } from './fields.ts';
import { UsageError } from './usage.ts';

/** The fields that belong beside `edits`. */
const OF_REQUEST = [
  'path',
  'uri',
  'encoding',
  'version',
  'seen',
  'tolerance',
  'dryRun',
  'budget',
  'rebase',
  'sequential',
  'force',
  'fold',
  'typecheck',
  'waitMs',
  'label',
  'requestId',
];

export function splitRequest(fields: Fields): { request: Fields; edit: Fields } {
  const entries = Object.entries(fields);
  return {
    request: Object.fromEntries(entries.filter(([field]) => OF_REQUEST.includes(field))),
    edit: oneEdit(Object.fromEntries(entries.filter(([field]) => !OF_REQUEST.includes(field)))),
  };
}

export function editParams({ edits, accept, wildcard, ...fields }: Fields): Fields {
  const { request, edit } = splitRequest(fields);
  const hasEdit = Object.keys(edit).length > 0;
  if (accept !== undefined) {
    if (hasEdit || edits !== undefined)
      throw new UsageError(
        '--accept runs the refused edit again by itself: leave out the target and the new text.',
      );
    return { ...request, edits: (accept as string[]).map((id) => ({ accept: id })) };
  }
  if (edits === undefined) {
    if (!hasEdit)
      throw new UsageError('There is no edit. Give a target and an action, such as --old TEXT --new TEXT.');
    return { ...request, edits: [withWildcard({ ...edit, wildcard })] };
  }
  if (hasEdit) throw new UsageError('With --edits, each target and action goes inside the list.');
  const whole = isFields(edits) && 'edits' in edits ? edits : { edits };
  const list = [whole.edits]
    .flat()
    .map((each) => (isFields(each) ? withWildcard({ wildcard, ...each }) : each));
  return { ...whole, ...request, edits: list };
}

function oneEdit({ string, fromPath, fromVersion, ...edit }: Fields): Fields {
  if (string !== undefined && 'value' in edit) throw new UsageError('--string cannot go with --value.');
  const origin = { ...(edit.from as Fields | undefined), path: fromPath, version: fromVersion };
  return {
    ...edit,
    ...(string !== undefined && { value: string }),
    ...((edit.from ?? fromPath ?? fromVersion) !== undefined && { from: origin }),
  };
}

/** New text is changed only where the target can capture, so that the same characters stay text elsewhere. */
export function withWildcard({ wildcard, ...target }: Fields): Fields {
  if (typeof wildcard !== 'string') return target;
  if (!wildcard) throw new UsageError('--wildcard cannot be empty.');
  const captures = 'pattern' in target || String(target.oldText ?? '').includes(wildcard);
  for (const field of captures ? ['pattern', 'oldText', 'newText'] : []) {
    const text = target[field];
    if (typeof text === 'string') target[field] = text.replaceAll(wildcard, '…');
  }
  for (const field of ['within', 'outside', 'from']) {
    const inner = target[field];
    if (isFields(inner)) target[field] = withWildcard({ ...inner, wildcard });
  }
  return target;
}
