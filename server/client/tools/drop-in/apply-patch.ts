// OpenAI's apply_patch: one operation on one file, or a whole "*** Begin Patch" text.
import type { Edit } from '../../../protocol/targets.ts';
import { checkKnown, fieldsOf, objectOf, required, type Fields } from '../input/fields.ts';
import type { DropIn } from './send.ts';
import { malformed } from '../result.ts';
import type { Shape } from './vocabulary.ts';

export const APPLY_PATCH_EXAMPLE =
  '{"operation": {"type": "update_file", "path": "a.ts", "diff": "@@\\n-x = 1\\n+x = 2\\n"}}';

const shape: Shape = {
  subject: 'The hunk',
  quote: 'the context and "-" lines',
  replacement: 'the "+" lines',
  narrow: 'Give the hunk more lines of context, or an "@@" line that names the function or class it is in.',
  create: 'send create_file or "*** Add File:"',
};

/** Takes the `apply_patch_call` item, its `operation`, or a patch as text or as `input`. */
export async function applyPatch(dropIn: DropIn, call: unknown): Promise<string> {
  const given = typeof call === 'string' && !/^\s*\{/.test(call) ? { input: call } : objectOf(call);
  if (given.type === 'apply_patch_call') {
    if (given.status === 'in_progress' || given.status === 'incomplete')
      throw malformed(`"operation" is cut off: the call's status is ${given.status}. Send all of it again.`);
  } else if (given.type !== undefined) return dropIn.edit({ edits: [await editOf(dropIn, given)] }, shape);
  else if (given.operation == null && (given.input ?? given.patch) != null) {
    const field = given.input == null ? 'patch' : 'input';
    checkKnown(given, [field]);
    return dropIn.edit({ edits: [{ patch: required(given[field], field) }] }, shape);
  } else checkKnown(given, ['operation']);
  if (given.operation == null) throw malformed('"operation" is missing. Nothing was done.');
  return dropIn.edit({ edits: [await editOf(dropIn, objectOf(given.operation, '"operation"'))] }, shape);
}

async function editOf(dropIn: DropIn, operation: Fields): Promise<Edit> {
  checkKnown(operation, ['type', 'path', 'patch'], ' in "operation"');
  const fields = fieldsOf(operation);
  const path = required(fields.path, 'path');
  switch (fields.type) {
    case 'update_file':
      return { path, patch: required(fields.patch, 'diff') };
    case 'create_file':
      return dropIn.creation(path, addedText(required(fields.patch, 'diff')), await dropIn.exists(path));
    case 'delete_file':
      if (fields.patch) throw malformed('"diff" cannot go with delete_file, which removes the whole file.');
      return { path, delete: true };
    default:
      throw malformed('"type" must be create_file, update_file or delete_file.');
  }
}

/** The diff of a new file is its lines, each after a "+". */
function addedText(diff: string): string {
  const body = diff.replace(/^@@.*\r?\n/, '').replace(/(\r?\n)+$/, '');
  const unended = /\r?\n\\ No newline at end of file$/.exec(body);
  const lines = body === '' ? [] : body.slice(0, unended?.index).split(/\r?\n/);
  const stray = lines.findIndex((line) => line !== '' && !line.startsWith('+'));
  if (stray >= 0)
    throw malformed(
      `Every line of the "diff" of create_file must start with "+", and line ${stray + 1} does not.`,
    );
  return lines.map((line) => line.slice(1)).join('\n') + (unended || lines.length === 0 ? '' : '\n');
}
