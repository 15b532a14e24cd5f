// `stet hook HOST`: what a host runs around its built-in edit tool. It never writes a file of the workspace.
// With no answer, the host's edit goes on unchanged, and that is what every failure and delay comes to.
import type { ConnectOptions } from '../client/connection/options.ts';
import { Stet } from '../client/stet.ts';
import { fieldsOf, objectOf, type Fields } from '../client/tools/input/fields.ts';
import { repairEdit, type Repair } from '../client/tools/repair/index.ts';
import { findRoot, hostRoot } from '../install/roots.ts';
import { hookHosts, type HookHost } from './hosts.ts';
import { folderOf, recall, remember } from './memory.ts';

/** `STET_HOOK_MS` sets another. */
const DEADLINE_MS = 5000;

/** The fields that Claude Code, Codex and Gemini CLI spell alike. */
interface HookEvent {
  hook_event_name?: string;
  session_id?: string;
  cwd?: string;
  tool_name?: string;
  tool_input?: Fields;
  tool_response?: { error?: unknown };
}

/** Takes the host's event as JSON text, and gives what to print. */
export async function runHook(
  name: string,
  sent: string,
  options: ConnectOptions,
): Promise<object | undefined> {
  const host = Object.hasOwn(hookHosts, name) ? hookHosts[name] : undefined;
  if (!host)
    throw new Error(`There is no hook for "${name}". There are ${Object.keys(hookHosts).join(', ')}.`);
  const event = objectOf(sent, "The host's event") as HookEvent;
  const { cwd = process.cwd(), tool_name: tool = '', tool_input: input } = event;
  if (!host.tools.includes(tool) || !input) return undefined;
  const root = options.root === undefined ? hostRoot(cwd) : findRoot(cwd, options.root);
  if (!root) return undefined;

  // Setup names a folder that the second hook's shell can look into, which is far quicker than starting Node.
  const notesFolder = process.env.STET_HOOK_NOTES || folderOf(root);
  const notesKey = ['notes', root, event.session_id, fieldsOf(input).path];
  if (host.notesEvent && event.hook_event_name === host.notesEvent) {
    const notes = recall(notesFolder, notesKey);
    return event.tool_response?.error ? undefined : host.answer({ notes });
  }
  const stet = new Stet({ ...options, root, name: options.name ?? name });
  const repair = await beforeDeadline(repairOrForce(stet, host, { ...event, cwd }));
  if (!host.notesEvent) return host.answer(repair);
  // An edit that the person declined has left its notes behind.
  recall(notesFolder, notesKey);
  if (repair.notes) remember(notesFolder, notesKey, repair.notes);
  return host.answer({ ...repair, notes: undefined });
}

/** These tools have no `force`. The same call sent again goes past the guard that the model was told of, and no other. */
async function repairOrForce(stet: Stet, { damages }: HookHost, event: HookEvent): Promise<Repair> {
  const { cwd, session_id: session, tool_input: input = {} } = event;
  // A slow language server must not cost the edit its repair.
  const options = { cwd, damages, waitMs: deadlineMs() * 0.4 };
  const repair = await repairEdit(stet, input, options);
  if (!repair.forcible) return repair;
  // A model may word its `instruction` anew.
  const key = ['refusal', session, { ...fieldsOf(input), label: undefined }];
  const folder = folderOf(stet.root);
  if (recall(folder, key) === repair.refusal) return repairEdit(stet, input, { ...options, force: true });
  remember(folder, key, repair.refusal!);
  return repair;
}

function deadlineMs(): number {
  return Number(process.env.STET_HOOK_MS) || DEADLINE_MS;
}

function beforeDeadline<T>(work: Promise<T>): Promise<T> {
  const ms = deadlineMs();
  return new Promise((settle, reject) => {
    work.then(settle, reject);
    setTimeout(
      () => reject(new Error(`stet took over ${ms} ms, so the edit goes on unchecked.`)),
      ms,
    ).unref();
  });
}
