// What each host's hook is sent, and what it must print.
import type { Convention } from '../client/tools/repair/files.ts';
import type { Repair } from '../client/tools/repair/index.ts';

export interface HookHost {
  /** Its built-in edit tools. */
  readonly tools: readonly string[];
  /** What they damage or cannot edit, as found by running each host without stet. */
  readonly damages: readonly Convention[];
  /** The event after an edit, for a host that takes no notes before it. */
  readonly notesEvent?: string;
  answer(repair: Repair): object | undefined;
}

/** For stet's own plugins, which take the repair as it is. */
const asItIs = (repair: Repair): Repair => repair;

export const hookHosts: Readonly<Record<string, HookHost>> = {
  claude: { tools: ['Edit'], damages: ['legacy-encoding'], answer: asItIs },
  codex: {
    tools: ['apply_patch'],
    damages: ['utf-16', 'legacy-encoding'],
    answer({ input, refusal, notes }) {
      // Codex takes new input only with "allow", which passes the hook. Its sandbox and approval come after.
      const decision = refusal
        ? { permissionDecision: 'deny', permissionDecisionReason: refusal }
        : input && { permissionDecision: 'allow', updatedInput: input };
      if (!decision && !notes) return undefined;
      return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision, additionalContext: notes } };
    },
  },
  gemini: {
    tools: ['replace'],
    damages: ['utf-16', 'legacy-encoding', 'mixed-endings'],
    notesEvent: 'AfterTool',
    answer({ input, refusal, notes }) {
      if (refusal) return { decision: 'deny', reason: refusal };
      if (input) return { hookSpecificOutput: { hookEventName: 'BeforeTool', tool_input: input } };
      return notes
        ? { hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: notes } }
        : undefined;
    },
  },
  opencode: {
    tools: ['edit', 'patch', 'apply_patch'],
    damages: ['utf-16', 'legacy-encoding'],
    answer: asItIs,
  },
};
