// A Claude Code mod. It runs before the built-in Edit checks its quote, where a settings hook would come too late.
// It only changes the arguments: Edit still asks for permission, and writes.
import { command } from './command.js';

async function repairOf($, input) {
  // A refusal shows lines of the file.
  const { decision } = await $.tool.check({ tool: 'Read', input: { file_path: input.file_path } });
  if (decision !== 'allow') return {};
  const event = {
    session_id: await $.session.id(),
    cwd: await $.session.cwd(),
    tool_name: 'Edit',
    tool_input: input,
  };
  const { stdout } = await $.process.run(command, { stdin: JSON.stringify(event), timeoutMs: 15_000 });
  return JSON.parse(stdout);
}

export function register(on) {
  on('tool.call', { tool: 'Edit' }, async ($, call, next) => {
    const { file_path, old_string, new_string, replace_all } = call;
    const repair = await repairOf($, { file_path, old_string, new_string, replace_all }).catch(() => ({}));
    if (repair.refusal) return { deny: repair.refusal };
    const result = await next({ ...call, ...repair.input });
    if (!repair.notes || result.deny !== undefined || result.isError) return result;
    return { ...result, context: [...(result.context ?? []), repair.notes] };
  });
}
