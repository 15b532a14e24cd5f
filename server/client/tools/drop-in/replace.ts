// The old_string and new_string tools of Claude Code, Gemini CLI and OpenCode: one replacement, or a list.
import type { Edit } from '../../../protocol/targets.ts';
import { checkKnown, fieldsOf, objectOf, protocolName, required, type Fields } from '../input/fields.ts';
import type { DropIn } from './send.ts';
import { editParams } from '../input/params.ts';
import { malformed } from '../result.ts';
import type { Shape } from './vocabulary.ts';

export const REPLACE_EXAMPLE = '{"file_path": "a.ts", "old_string": "x = 1", "new_string": "x = 2"}';

const OF_REPLACEMENT = ['path', 'oldText', 'newText', 'all', 'count', 'label'];

type Names = Record<'path' | 'oldText' | 'newText' | 'all', string>;

/** The names that the caller's own tool has for the fields, going by those that it sent. */
export function namesOf(keys: readonly string[]): Names {
  const isCamel = keys.some((key) => /^(filePath|oldString|newString)$/.test(key));
  const names = isCamel
    ? { path: 'filePath', oldText: 'oldString', newText: 'newString', all: 'replaceAll' }
    : { path: 'file_path', oldText: 'old_string', newText: 'new_string', all: 'replace_all' };
  if (keys.includes('instruction')) names.all = 'allow_multiple';
  return { ...names, ...Object.fromEntries(keys.map((key) => [protocolName(key), key])) };
}

export function shapeOf({ oldText, newText, all }: Names): Shape {
  return {
    quote: `"${oldText}"`,
    replacement: `"${newText}"`,
    narrow: `Add neighbouring lines to "${oldText}" and "${newText}", so that one place matches, or send "${all}": true to change every one.`,
    create: `send an empty "${oldText}"`,
  };
}

export async function replace(dropIn: DropIn, given: Fields): Promise<string> {
  const { edits: list, path: shared, sequential } = fieldsOf(given);
  if (list !== undefined) checkKnown(given, ['path', 'edits', 'label', 'sequential'], ' beside "edits"');
  const listed = [list ?? given].flat().map((edit, i) => objectOf(edit, `"edits[${i}]"`));
  if (listed.length === 0) throw malformed('"edits" is empty.');
  const names = namesOf([given, ...listed].flatMap((fields) => Object.keys(fields)));
  for (const [i, edit] of listed.entries()) {
    const inside = list === undefined ? '' : `edits[${i}]`;
    checkKnown(edit, OF_REPLACEMENT, inside && ` in ${inside}`);
    const fields: Fields = { path: shared, ...fieldsOf(edit) };
    for (const name of ['path', 'oldText', 'newText'] as const)
      required(fields[name], inside && name !== 'path' ? `${inside}.${names[name]}` : names[name]);
    if (typeof (fields.all ?? false) !== 'boolean') throw malformed(`"${names.all}" must be true or false.`);
  }
  const { path, edits, label } = editParams(given);
  const steps: Edit[] = [];
  for (const edit of edits) {
    const step = { ...edit, path: edit.path ?? path };
    steps.push(step.oldText === '' ? await filling(dropIn, step, names) : step);
  }
  return dropIn.edit({ edits: steps, label, sequential: sequential !== false }, shapeOf(names));
}

/** An empty quote makes a new file, or fills an empty one. */
async function filling(dropIn: DropIn, edit: Edit, names: Names): Promise<Edit> {
  const path = edit.path!;
  if (!(await dropIn.exists(path))) return { path, create: edit.newText };
  const read = await dropIn.conversation.stet.read({ path, budget: 1 }).catch(() => undefined);
  if (read?.text)
    throw malformed(
      `"${names.oldText}" is empty, which makes a new file, and ${path} exists. Quote the text to replace.`,
    );
  return edit;
}
