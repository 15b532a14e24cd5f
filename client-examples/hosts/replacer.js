// stet's `replace` tool, for the plugins that put it in the place of a host's own.
import { createTools, hostRoot, Stet } from '../../dist/index.js';

const START_MS = 5000;
/** Refusals that the host's own tool may not share. */
const LEFT_TO_HOST = ['outside-root', 'no-such-file', 'too-large', 'read-only'];

/**
 * Gives a function that edits, and gives the answer or throws the refusal. Where stet cannot serve the call it gives
 * nothing, and has written nothing.
 */
export function replacer(name, options) {
  const conversations = new Map();
  return async ({ session, cwd, input, approve }) => {
    const root = hostRoot(cwd);
    if (!root) return undefined;
    const key = `${session} ${root}`;
    if (!conversations.has(key)) conversations.set(key, conversationIn({ ...options, root, name }));
    const conversation = conversations.get(key);
    if (!(await isAnswering(conversation.stet))) return undefined;
    let denial;
    // A host may run calls at once, and each has a question of its own.
    const turn = conversation.last.then(() => {
      // The host ends its turn on its own kind of error, which a tool's answer would flatten to text.
      conversation.approve = (diff) => approve?.(diff).catch((error) => ((denial = error), false));
      return conversation.tools.replace(input);
    });
    conversation.last = turn;
    const { text, isError, reason } = await turn;
    if (denial) throw denial;
    if (LEFT_TO_HOST.includes(reason)) return undefined;
    if (isError) throw new Error(text);
    return text;
  };
}

function conversationIn(options) {
  const conversation = { stet: new Stet(options), last: Promise.resolve() };
  conversation.tools = createTools(conversation.stet, {
    approve: (diff) => conversation.approve?.(diff) ?? true,
  });
  return conversation;
}

function isAnswering(stet) {
  return new Promise((settle) => {
    setTimeout(() => settle(false), Number(process.env.STET_HOOK_MS) || START_MS).unref();
    stet.status().then(
      () => settle(true),
      () => settle(false),
    );
  });
}
