// OpenAI's apply_patch: one operation on one file, or a whole "*** Begin Patch" text.
import type { Edit } from '../../../protocol/targets.ts';
import { argumentsOf, checkKnown, fieldsOf, objectOf, required, type Fields } from '../input/fields.ts';
import type { DropIn } from './send.ts';
import { malformed } from '../result.ts';
import type { Shape } from './vocabulary.ts';

export const APPLY_PATCH_EXAMPLE =
  '{"operation": {"type": "update_file", "path": "a.ts", "diff": "@@\\n-x = 1\\n+x = 2\\n"}}';

export const patchShape: Shape = {
  subject: 'The hunk',
  quote: 'the context and "-" lines',
  replacement: 'the "+" lines',
  narrow: 'Give the hunk more lines of context, or an "@@" line that names the function or class it is in.',
  create: 'send create_file or "*** Add File:"',
};

const ADDED_FILE = /^\*\*\* Add File: *(.*\S).*\r?\n((?:\+.*\r?\n)*)(?=\*\*\* (?:End Patch|\w+ File:))/gm;

/** Takes the `apply_patch_call` or `custom_tool_call` item, an `operation`, or a patch as text or as `input`. */
export async function applyPatch(dropIn: DropIn, call: unknown): Promise<string> {
  const given = typeof call === 'string' && !/^\s*\{/.test(call) ? { input: call } : argumentsOf(call);
  return dropIn.edit({ edits: await editsOfCall(dropIn, given) }, patchShape);
}

async function editsOfCall(dropIn: DropIn, given: Fields): Promise<Edit[]> {
  const isItem = given.type === 'apply_patch_call' || given.type === 'custom_tool_call';
  const content = given.type === 'custom_tool_call' ? 'input' : 'operation';
  if (isItem && (given.status === 'in_progress' || given.status === 'incomplete'))
    throw malformed(`"${content}" is cut off: the call's status is ${given.status}. Send all of it again.`);
  if (content === 'input') return editsOfPatch(dropIn, required(given.input, 'input'));
  if (!isItem && given.type !== undefined) return [await editOf(dropIn, given)];
  if (!isItem && given.operation == null && (given.input ?? given.patch) != null) {
    const field = given.input == null ? 'patch' : 'input';
    checkKnown(given, [field]);
    return editsOfPatch(dropIn, required(given[field], field));
  }
  if (!isItem) checkKnown(given, ['operation']);
  if (given.operation == null) throw malformed('"operation" is missing. Nothing was done.');
  return [await editOf(dropIn, objectOf(given.operation, '"operation"'))];
}

/** An "Add File" of a file that the model has seen overwrites it, which takes an edit with that version. */
async function editsOfPatch(dropIn: DropIn, patch: string): Promise<Edit[]> {
  const overwrites: Edit[] = [];
  let rest = patch;
  for (const [section, path = '', lines = ''] of patch.matchAll(ADDED_FILE)) {
    const isNamedOnce = patch.split(`File: ${path}\n`).length <= 2;
    const isSeen = dropIn.conversation.versions.versionOf(path) !== undefined;
    if (!isNamedOnce || !isSeen || !/^\*\*\* End Patch/m.test(patch) || !(await dropIn.exists(path)))
      continue;
    overwrites.push(dropIn.creation(path, lines.replace(/^\+/gm, ''), true));
    rest = rest.replace(section, '');
  }
  const isSpent = overwrites.length > 0 && /^\s*(\*\*\* Begin Patch\s*)?\*\*\* End Patch\s*$/.test(rest);
  return isSpent ? overwrites : [{ patch: rest }, ...overwrites];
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
  const body = diff
    .replace(/^@@.*\r?\n/, '')
    .replace(/(^\*\*\* End (Patch|of File)\s*)+(?![^])/m, '')
    .replace(/(\r?\n)+$/, '');
  const unended = /\r?\n\\ No newline at end of file$/.exec(body);
  const lines = body === '' ? [] : body.slice(0, unended?.index).split(/\r?\n/);
  const stray = lines.findIndex((line) => line !== '' && !line.startsWith('+'));
  if (stray >= 0)
    throw malformed(
      `Every line of the "diff" of create_file must start with "+", and line ${stray + 1} does not.`,
    );
  const text = lines.map((line) => line.slice(1)).join('\n');
  // OpenAI's own reader joins the lines, so its models end a file with an empty "+" line.
  return unended || lines.length === 0 || text.endsWith('\n') ? text : `${text}\n`;
}
