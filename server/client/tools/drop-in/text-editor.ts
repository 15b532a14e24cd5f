// Anthropic's text editor tool: view, create, str_replace, insert and undo_edit.
import { render } from '../../../protocol/message.ts';
import { REFUSED } from '../../../protocol/refusals.ts';
import type { Edit } from '../../../protocol/targets.ts';
import { StetError } from '../../error.ts';
import { joinLines, renderOutline, renderReadAs } from '../../render.ts';
import { failuresOf, rewording } from '../../wording.ts';
import { checkKnown, fieldsOf, objectOf, required, type Fields } from '../input/fields.ts';
import { unlessRefused } from '../session/conversation.ts';
import type { DropIn } from './send.ts';
import { readParams } from '../input/params.ts';
import { malformed } from '../result.ts';
import { linesAround, plainAnswer, vocabularyOf, type Shape } from './vocabulary.ts';

export const TEXT_EDITOR_EXAMPLE =
  '{"command": "str_replace", "path": "a.ts", "old_str": "x = 1", "new_str": "x = 2"}';

const shape: Shape = {
  quote: '"old_str"',
  replacement: '"new_str"',
  narrow: 'Add neighbouring lines to "old_str" and "new_str", so that one place matches.',
  create: 'use the create command',
};

/** Each command's fields, by their protocol names. */
const commands = new Map([
  ['view', { fields: ['lines'], run: view }],
  ['create', { fields: ['create'], run: create }],
  ['str_replace', { fields: ['oldText', 'newText'], run: replace }],
  ['insert', { fields: ['insertLine', 'newText'], run: insert }],
  ['undo_edit', { fields: [], run: undo }],
]);

/** Takes the tool's input, or the whole `tool_use` block. */
export async function textEditor(dropIn: DropIn, call: Fields): Promise<string> {
  const given = call.type === 'tool_use' ? objectOf(call.input, '"input"') : call;
  const name = required(given.command ?? undefined, 'command');
  const command = commands.get(name);
  if (!command) throw malformed(`"command" must be one of ${[...commands.keys()].join(', ')}.`);
  checkKnown(given, ['command', 'path', ...command.fields], ` for ${name}`);
  const fields = fieldsOf(given);
  return command.run(dropIn, required(fields.path, 'path'), fields);
}

async function view(dropIn: DropIn, path: string, { lines }: Fields): Promise<string> {
  const { conversation } = dropIn;
  const params = readParams(lines === undefined ? { path } : { path, lines });
  const [first, last, extra] = (params.lines ?? [1, 1]) as number[];
  if (
    !Number.isInteger(first) ||
    !Number.isInteger(last) ||
    first! < 1 ||
    last! < first! ||
    extra !== undefined
  )
    throw malformed('"view_range" must be [first, last], counted from 1, with -1 for the last line.');
  try {
    const { result, outsideChanges } = await conversation.read(params);
    const rest =
      result.lines[1] < result.lineCount ? `: view_range [${result.lines[1] + 1}, -1] goes on` : '';
    const omitted = result.omitted && `The text stops in line ${result.lines[1]}${rest}.`;
    const notes = result.notes?.map(rewording(result, vocabularyOf(shape)));
    return joinLines([renderReadAs(result.path, { ...result, omitted, notes }), outsideChanges]);
  } catch (error) {
    const [failure] = failuresOf(error);
    if (failure?.reason === 'not-found')
      throw new StetError(`${path}: ${render(failure.problem)} Send a "view_range" inside it.`, REFUSED, {
        reason: 'not-found',
        path,
      });
    const folder = await conversation.stet.outline({ path, depth: 0 }).catch(unlessRefused);
    if (!folder || !('documents' in folder)) throw await dropIn.worded(error, shape);
    return renderOutline({ ...folder, omitted: folder.omitted && 'More files: view a subfolder.' });
  }
}

async function create(dropIn: DropIn, path: string, fields: Fields): Promise<string> {
  const edit = dropIn.creation(path, required(fields.create, 'file_text'), await dropIn.exists(path));
  return dropIn.edit({ edits: [edit] }, { ...shape, replacement: '"file_text"' });
}

async function replace(dropIn: DropIn, path: string, fields: Fields): Promise<string> {
  const oldText = required(fields.oldText, 'old_str');
  if (oldText === '')
    throw malformed('"old_str" is empty. Quote the text to replace, or use insert or create.');
  // A call that was cut off looks just like one that leaves the new text out to delete the old.
  if (fields.newText === undefined)
    throw malformed('"new_str" is missing. To delete the text, send "new_str": "". Nothing was done.');
  return dropIn.edit({ edits: [{ path, oldText, newText: required(fields.newText, 'new_str') }] }, shape);
}

/** The number counts in the file as the model last had it, its own edits included, as with the original tool. */
async function insert(dropIn: DropIn, path: string, fields: Fields): Promise<string> {
  const { stet, versions, resends } = dropIn.conversation;
  const line = fields.insertLine;
  if (typeof line !== 'number' || !Number.isInteger(line) || line < 0)
    throw malformed('"insert_line" must be the number of the line to insert after, or 0 for the top.');
  const text = required(fields.newText, 'insert_text');
  const now = await stet.read({ path, budget: 1 }).catch(async (error: unknown) => {
    throw await dropIn.worded(error, shape);
  });
  const version = versions.versionOf(path) ?? now.version;
  const call = [path, line, text];
  if (text.trim() && resends.insertCommands.get(call) === now.version)
    throw insertedAlready(path, line, text);
  const askAgain = async (problem: string): Promise<StetError> => {
    const near = Math.max(1, Math.min(line, now.lineCount));
    const lines = await linesAround(stet, { path, lines: [near, near] }, 3, 1000);
    versions.sawNumbers(path);
    const advice = 'Send the call again, with the "insert_line" that is right by these numbers.';
    return new StetError(joinLines([problem, 'It now has:', lines, advice]), REFUSED, { reason: 'stale' });
  };
  if (versions.isNumberInDoubt(path, line))
    throw await askAgain(`${path}: Others have moved its lines since you viewed it. Nothing was written.`);
  const pastTheEnd = malformed(`"insert_line" is ${line}, and ${path} has ${now.lineCount} lines.`);
  // The original tool counts an empty line after a final newline, so models send that number too.
  const atEnd = version === now.version && line === now.lineCount + 1;
  const place: Edit =
    line === 0 || atEnd ? { at: atEnd ? 'end' : 'start', newText: text } : after(line, text);
  try {
    const request = { edits: [{ path, version, ...place }], rebase: true };
    const answer = await dropIn.edit(request, { ...shape, replacement: '"insert_text"' });
    resends.insertCommands.set(call, versions.versionOf(path));
    return answer;
  } catch (error) {
    const [failure] = failuresOf(error);
    if (failure?.reason === 'stale') throw await askAgain(render(failure.message));
    throw failure?.reason === 'not-found' ? pastTheEnd : error;
  }
}

function insertedAlready(path: string, line: number, text: string): StetError {
  const next = line + text.replace(/\n$/, '').split('\n').length;
  return new StetError(
    `${path}: You have just inserted this text there. To have it twice, send "insert_line": ${next}.\nNothing was written.`,
    REFUSED,
    { reason: 'already-applied', path },
  );
}

async function undo(dropIn: DropIn, path: string): Promise<string> {
  const { conversation } = dropIn;
  try {
    return plainAnswer(await conversation.undo({ transaction: await conversation.lastEditOf(path) }), shape);
  } catch (error) {
    throw await dropIn.worded(error, { ...shape, instead: 'Change the text back with str_replace.' });
  }
}

/** At the line's very end, so that the text goes in as it was sent and is not indented like its neighbours. */
function after(line: number, text: string): Edit {
  const end = { line: line - 1, character: 2 ** 31 - 1 };
  return { range: { start: end, end }, newText: `\n${text.replace(/\r?\n$/, '')}` };
}
