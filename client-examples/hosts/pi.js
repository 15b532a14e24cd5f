// A Pi extension. stet's edit takes the place of the built-in, under its name and with its arguments, so that
// extensions which guard "edit" still see each call.
import { resolve } from 'node:path';
import { replacer } from './replacer.js';

/** `host` is Pi's own module, which only a file that Pi loads can import. */
export function extension(host, options) {
  return (pi) => {
    const replace = replacer('pi', options);
    const builtIn = host.createEditToolDefinition(process.cwd());
    // Its renderers would preview the edit by an exact match, and show a miss for one that lands.
    const { name, label, description, parameters, promptSnippet, promptGuidelines, prepareArguments } =
      builtIn;
    pi.registerTool({
      ...{ name, label, description, parameters, promptSnippet, promptGuidelines, prepareArguments },
      async execute(id, input, signal, onUpdate, context) {
        // Pi reads `~/a` and `@a` in its own way.
        if (/^[~@]/.test(input.path)) return builtIn.execute(id, input, signal, onUpdate, context);
        const path = resolve(context.cwd, input.path);
        const session = context.sessionManager.getSessionId();
        const text = await host.withFileMutationQueue(path, () =>
          replace({ session, cwd: context.cwd, input: { path, edits: input.edits, sequential: false } }),
        );
        if (text === undefined) return builtIn.execute(id, input, signal, onUpdate, context);
        return { content: [{ type: 'text', text }] };
      },
    });
  };
}
