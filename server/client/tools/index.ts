// Tools for models: stet's own four, and drop-ins for the shapes that models are trained on.
// They rename arguments, remember versions and word answers. The daemon matches, indents and guards every edit.
// The policy that they hold, as adapters:
// - Line numbers turn on `rebase`, and a list of `old_string` edits turns on `sequential` (input/params.ts).
// - A resent call is refused, forced, or sent under its first `requestId` (session/resends.ts).
// - A drop-in `insert` goes in unindented, and is refused if others have moved the lines (drop-in/text-editor.ts).
// - The diff of `create_file` is read here, and becomes `create` (drop-in/apply-patch.ts).
import { methods } from '../../protocol/methods.ts';
import type { Diagnostic } from '../../protocol/results.ts';
import { joinLines } from '../render.ts';
import type { Stet } from '../stet.ts';
import { APPLY_PATCH_EXAMPLE, applyPatch } from './drop-in/apply-patch.ts';
import { argumentsOf, isObject } from './input/fields.ts';
import { Conversation } from './session/conversation.ts';
import { DropIn } from './drop-in/send.ts';
import { cutTo } from './fit.ts';
import { NativeTools } from './native.ts';
import { replace, REPLACE_EXAMPLE } from './drop-in/replace.ts';
import { malformed, resultOf, type ToolResult } from './result.ts';
import { TEXT_EDITOR_EXAMPLE, textEditor } from './drop-in/text-editor.ts';

export interface ToolOptions {
  /** Is asked before each write, with its diff. */
  approve?(diff: string): boolean | Promise<boolean>;
  /** The most that an answer may hold, in UTF-8, unless its call gives a `budget`. */
  maxBytes?: number;
}

type Signal = { readonly aborted: boolean };

/** Each function takes the model's arguments, as an object or as JSON text, and never rejects. */
export interface Tools {
  /**
   * Runs one of `toolDefinitions`, unless `signal` has aborted when its turn comes. An `AbortSignal` also stops an
   * edit that has not begun to commit. One that has is reported with the next answer too.
   */
  call(name: string, input?: unknown, options?: { signal?: Signal }): Promise<ToolResult>;
  /** Anthropic's text editor tool. */
  textEditor(input: unknown): Promise<ToolResult>;
  /** OpenAI's `apply_patch`. */
  applyPatch(call: unknown): Promise<ToolResult>;
  /** `old_string` and `new_string`, alone or in a list. */
  replace(input: unknown): Promise<ToolResult>;
  /** The type errors that these tools' edits added and that are still there, as far as a language server knows. */
  remainingErrors(): Promise<Diagnostic[]>;
  /** The transactions that these tools made and have not undone, oldest first. */
  readonly transactions: readonly string[];
}

const examples = {
  outline: methods['stet/outline'].example,
  read: methods['stet/read'].example,
  locate: methods['stet/locate'].example,
  edit: '{"path": "a.ts", "edits": [{"oldText": "x = 1", "newText": "x = 2"}]}',
};

/** The answer is cut, so that it leaves room for the one that it goes with. */
function landedAnyway(answer: string): string {
  return `An earlier edit was cancelled too late, and has landed. Its answer was:\n${cutTo(2000, answer)}\n`;
}

function isTool(name: string): name is keyof typeof examples {
  return Object.hasOwn(examples, name);
}

/** The tools for one conversation with a model. They remember what it has seen, so do not share them. */
export function createTools(stet: Stet, { approve, maxBytes = Infinity }: ToolOptions = {}): Tools {
  const conversation = new Conversation(stet, approve, maxBytes);
  const native = new NativeTools(conversation);
  const dropIn = new DropIn(conversation);
  let last: Promise<ToolResult> | undefined;
  /** What the answers of cancelled calls held that the model must still learn, since a host drops those answers. */
  let undelivered: string[] = [];

  const answer = async (
    run: () => Promise<string>,
    example: string,
    most: number,
    signal?: Signal,
  ): Promise<ToolResult> => {
    const commits = conversation.commits;
    conversation.signal = signal instanceof AbortSignal ? signal : undefined;
    const result = await resultOf(run, example);
    // Drop-ins answer as their originals do, unless an edit broke something.
    const isDropIn = !Object.values(examples).includes(example);
    const checks = await resultOf(() => conversation.checks.report(isDropIn), example);
    const text = joinLines([result.text, !checks.isError && checks.text]);
    const news = [...undelivered, ...stet.takeNotices()];
    const hasLanded = conversation.commits > commits;
    undelivered = signal?.aborted ? [...news, ...(hasLanded ? [landedAnyway(text)] : [])] : [];
    return { ...result, text: cutTo(most, [...news, text].join('\n')) };
  };
  // Calls that a model makes together run in order, or it would be told of its own edits as outside changes.
  const inTurn = (
    run: () => Promise<string>,
    example: string,
    most = maxBytes,
    signal?: Signal,
  ): Promise<ToolResult> => (last = Promise.resolve(last).then(() => answer(run, example, most, signal)));

  const call = async (name: string, input: unknown, cancelled = false): Promise<string> => {
    if (cancelled) throw new Error('The call was cancelled. Nothing was done.');
    if (!isTool(name))
      throw malformed(
        `There is no tool ${JSON.stringify(name)}. There are ${Object.keys(examples).join(', ')}.`,
      );
    const given = argumentsOf(input);
    if (name === 'read' && given.command === 'view') return textEditor(dropIn, given);
    if (name !== 'edit') return native[name](given);
    if (given.operation != null) return applyPatch(dropIn, given);
    if ((given.old_string ?? given.oldString) === '') return replace(dropIn, given);
    if (given.command == null && given.insert_line == null) return native.edit(given);
    return textEditor(dropIn, { ...given, command: given.command ?? 'insert' });
  };

  return {
    call: (name, input, options) =>
      inTurn(
        () => call(name, input, options?.signal?.aborted),
        examples[isTool(name) ? name : 'edit'],
        isObject(input) && input.budget ? Infinity : maxBytes,
        options?.signal,
      ),
    textEditor: (input) => inTurn(() => textEditor(dropIn, argumentsOf(input)), TEXT_EDITOR_EXAMPLE),
    applyPatch: (input) => inTurn(() => applyPatch(dropIn, input), APPLY_PATCH_EXAMPLE),
    replace: (input) => inTurn(() => replace(dropIn, argumentsOf(input)), REPLACE_EXAMPLE),
    remainingErrors: () => conversation.checks.remainingErrors(),
    transactions: conversation.transactions,
  };
}
