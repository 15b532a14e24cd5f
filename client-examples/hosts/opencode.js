// An OpenCode plugin. Version 1 calls `server`, and version 2 calls `setup`.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { z } from 'zod';
import { replacer } from './replacer.js';

/** `hook` is the command line of `stet hook opencode`. */
export function plugin({ hook, options }) {
  return {
    id: 'stet',
    server: async () => ({ tool: { edit: editTool(options) } }),
    setup: (context) => underBuiltIns(context, hook),
  };
}

/** Version 1: stet's edit takes the place of the built-in, and asks for the same permissions. */
function editTool(options) {
  const replace = replacer('opencode', options);
  return {
    description:
      'Replaces oldString with newString in a file, and shows the new lines. oldString must match one place, unless replaceAll is set. An empty oldString makes a new file.',
    args: {
      filePath: z.string(),
      oldString: z.string(),
      newString: z.string(),
      replaceAll: z.boolean().optional(),
    },
    async execute(given, context) {
      const filePath = resolve(context.directory, given.filePath);
      const input = { ...given, filePath };
      const approve = async (diff) => {
        await askToEdit(context, filePath, diff);
        return true;
      };
      const answer = await replace({ session: context.sessionID, cwd: context.directory, input, approve });
      return answer ?? replaceExactly(input, approve);
    },
  };
}

/** Rejects if the person or their rules say no. */
async function askToEdit({ ask, directory, worktree }, filepath, diff) {
  const holds = (folder) =>
    !relative(folder, filepath).startsWith('..') && !isAbsolute(relative(folder, filepath));
  // Outside a repository, OpenCode gives "/" as the worktree.
  if (!holds(directory) && (worktree === '/' || !holds(worktree))) {
    const patterns = [resolve(dirname(filepath), '*')];
    await ask({ permission: 'external_directory', patterns, always: patterns, metadata: { filepath } });
  }
  await ask({
    permission: 'edit',
    patterns: [relative(worktree, filepath)],
    always: ['*'],
    metadata: { filepath, diff },
  });
}

/** A plugin cannot call the tool that it replaces, so this stands in for it where stet cannot serve. */
async function replaceExactly({ filePath, oldString, newString, replaceAll }, approve) {
  const signed = (sign, text) => text.replace(/^/gm, sign);
  const counts = [oldString, newString].map((text) => text.split('\n').length);
  await approve(
    `--- ${filePath}\n+++ ${filePath}\n@@ -1,${counts[0]} +1,${counts[1]} @@\n${signed('-', oldString)}\n${signed('+', newString)}\n`,
  );
  if (oldString === '' && !existsSync(filePath)) {
    mkdirSync(dirname(filePath), { recursive: true });
    writeFileSync(filePath, newString);
    return 'The file was made.';
  }
  // As Latin-1, each byte is one character, so the rest of the file stays as it is in any encoding.
  const [old, fresh] = [oldString, newString].map((text) => Buffer.from(text).toString('latin1'));
  const pieces = readFileSync(filePath, 'latin1').split(old);
  if (old === '' || pieces.length === 1)
    throw new Error('oldString is not in the file, character for character.');
  if (pieces.length > 2 && !replaceAll) throw new Error(`oldString matches ${pieces.length - 1} places.`);
  writeFileSync(filePath, pieces.join(fresh), 'latin1');
  return 'The edit was made.';
}

/** Version 2: the built-in tools stay, and are given exact arguments. */
async function underBuiltIns(context, hook) {
  const notes = new Map();
  await context.tool.hook('execute.before', async (call) => {
    if (!['edit', 'patch'].includes(call.tool)) return;
    const repair = await repairOf(hook, {
      session_id: call.sessionID,
      cwd: context.location.directory,
      tool_name: call.tool,
      tool_input: call.input,
    });
    if (repair.refusal) throw new Error(repair.refusal);
    if (repair.input) call.input = repair.input;
    if (repair.notes) notes.set(call.id, repair.notes);
  });
  await context.tool.hook('execute.after', (call) => {
    const text = notes.get(call.id);
    notes.delete(call.id);
    if (!text || call.status !== 'completed') return;
    const { content = [] } = call.result;
    const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    call.result = { ...call.result, content: [...parts, { type: 'text', text }] };
  });
}

function repairOf([program, ...args], event) {
  return new Promise((settle) => {
    const child = execFile(program, args, { timeout: 15_000, maxBuffer: 2 ** 28 }, (error, stdout) =>
      settle(error || !stdout ? {} : JSON.parse(stdout)),
    );
    child.stdin.on('error', () => {}).end(JSON.stringify(event));
  });
}
