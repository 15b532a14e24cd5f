// From the arguments of stet's own tools to the protocol's params. The daemon judges what comes out.
import { isAbsolute } from 'node:path';
import type { Params } from '../../../protocol/requests.ts';
import type { Edit, Target } from '../../../protocol/targets.ts';
import { booleanOf, checkKnown, fieldsOf, objectOf, type Fields } from './fields.ts';
import { malformed } from '../result.ts';

/** The fields that belong to a whole request, and those that a request may give for all its edits. */
const OF_REQUEST = ['dryRun', 'rebase', 'sequential', 'force', 'label', 'requestId', 'typecheck', 'waitMs'];
const FOR_ALL = ['path', 'uri', 'encoding', 'version', 'tolerance'];
const ACTIONS = ['newText', 'delete', 'rename', 'from'];
const LABEL_LENGTH = 500;
const LAST_LINE = 2 ** 31;

function split(fields: Fields, names: readonly string[]): [Fields, Fields] {
  const entries = Object.entries(fields);
  return [
    Object.fromEntries(entries.filter(([name]) => names.includes(name))),
    Object.fromEntries(entries.filter(([name]) => !names.includes(name))),
  ];
}

/** Takes `edits` as a list, as one object or as JSON text, or one edit's fields in its place. */
export function editParams(given: Fields): Params<'stet/edit'> {
  const [shared, rest] = split(fieldsOf(given), [...OF_REQUEST, ...FOR_ALL]);
  if (shared.version === '') delete shared.version;
  if (rest.edits !== undefined)
    checkKnown(
      given,
      ['edits', ...OF_REQUEST, ...FOR_ALL],
      ' beside "edits" (an edit’s fields go inside it)',
    );
  // `rest` has this field as "count", which has lost that it means "all" too.
  const single = { ...rest, expected_replacements: given.expected_replacements };
  const listed = [rest.edits ?? single].flat().map((edit, i) => objectOf(edit, `"edits[${i}]"`));
  const edits = listed.map(editOf);
  const labels = [shared, ...edits].map(({ label }) => label).filter(Boolean);
  // With one edit, it is plain what a request's field inside it means.
  const lifted = edits.map((edit) => split(edit, edits.length === 1 ? OF_REQUEST : ['label']));
  const params = {
    // The tools that spell it old_string apply a list one edit after another, but line numbers count in a version.
    ...(edits.some(goesByNumbers)
      ? { rebase: true }
      : listed.length > 1 && listed.some(quotesAsString) && { sequential: true }),
    ...shared,
    ...lifted[0]?.[0],
    ...(shared.dryRun === true && { dryRun: true }),
    label: labels.join('; ').slice(0, LABEL_LENGTH) || undefined,
    edits: lifted.map(([, edit]) => edit),
  };
  return params as Params<'stet/edit'>;
}

function quotesAsString(edit: Fields): boolean {
  return Object.keys(edit).some((key) => /^old_?str/i.test(key) && edit[key] != null);
}

function editOf(given: Fields): Fields {
  const edit = fieldsOf(given);
  if (edit.version === '') delete edit.version;
  // `null` is a value only where a key is named and nothing else is asked of it.
  const setsNull = edit.symbol !== undefined && ACTIONS.every((name) => (edit[name] ?? false) === false);
  if (edit.value === null && !setsNull) delete edit.value;
  if (edit.task !== undefined && edit.value !== undefined) edit.value = booleanOf(edit.value);
  if (given.expected_replacements != null) edit.all ??= true;
  const { content, ...others } = edit;
  const writesFile = content !== undefined && Object.keys(split(others, FOR_ALL)[1]).length === 0;
  return writesFile ? { ...others, create: content } : edit;
}

export function goesByNumbers(target: Edit | Target | undefined): boolean {
  if (typeof target !== 'object' || target === null) return false;
  const { lines, range, within, from } = target as Edit;
  return lines !== undefined || range !== undefined || goesByNumbers(within) || goesByNumbers(from);
}

/** Takes `offset` and `limit` for `lines` too, and -1 for the last line. */
export function readParams({ offset, limit, ...fields }: Fields): Params<'stet/read'> {
  if (offset !== undefined || limit !== undefined) {
    const first = offset || 1;
    const count = limit ?? LAST_LINE;
    if (typeof first !== 'number' || typeof count !== 'number' || first < 1 || count < 1 || fields.lines)
      throw malformed('"offset" and "limit" must be numbers from 1, and cannot go with "lines".');
    return { ...fields, lines: [first, first + count - 1] };
  }
  const { lines } = fields;
  return Array.isArray(lines) && lines[1] === -1 ? { ...fields, lines: [lines[0], LAST_LINE] } : fields;
}

/** Takes a folder with a glob, and a lone `!*.test.ts`, as the grep tools that models know do. */
export function withGrepsGlob(fields: Fields): Fields {
  const { path, glob, ...rest } = fields;
  if (typeof glob !== 'string') return fields;
  const excludes = /^!(?!\()/.test(glob);
  if (typeof path !== 'string') return excludes ? { ...fields, glob: [glob] } : fields;
  // The daemon reads a folder's name as itself, whatever marks it holds.
  const folder = path.replace(/[\\/]+$/, '');
  if (excludes) return { ...rest, glob: [folder, glob] };
  if (glob.startsWith(`${folder}/`)) return { ...rest, glob };
  if (isAbsolute(glob)) return fields;
  return { ...rest, glob: `${folder}/${glob.includes('/') ? '' : '**/'}${glob}` };
}
