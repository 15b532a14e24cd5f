// Four tasks across the files of real repositories.
import assert from 'node:assert/strict';
import type { Task } from './task.ts';

/** grep's lines as their paths and texts. */
const hitsOf = (output: string) =>
  [...output.matchAll(/^(.+?):\d+:(.*)$/gm)].map(([, path, text]) => ({ path, text }));
const pathsOf = (output: string) => [...new Set(hitsOf(output).map(({ path }) => path))];

export const realTasks: Task[] = [
  {
    task: 'Rename a function across files',
    repository: 'hono',
    // With no language server, the first try lists the places.
    async withStet(call) {
      const edit = { path: 'src/utils/url.ts', symbol: 'mergePath', rename: 'joinPaths' };
      await assert.rejects(call('edit', { edits: [edit] }), /syntax alone/);
      await call('edit', { edits: [{ ...edit, all: true }] });
    },
    plainly({ grep, edit }) {
      for (const path of pathsOf(grep({ pattern: 'mergePath' })))
        edit({ path, oldText: 'mergePath', newText: 'joinPaths', all: true });
    },
    // A replace-all changes comments and test titles too.
    aside: (text) => text.replaceAll('mergePath', 'joinPaths'),
  },
  {
    task: "List a function's callers",
    repository: 'click',
    async withStet(call) {
      assert.match(await call('locate', { uses: 'format_filename' }), /in Path\.convert/);
    },
    // A line does not say which function it is in, so a second search lists the definitions among the calls.
    plainly({ grep }) {
      const path = grep({ pattern: 'format_filename\\(', glob: '*.py', files: true }).trim().split('\n');
      grep({ pattern: '^\\s*(class|def) \\w+|format_filename\\(', path });
    },
  },
  {
    task: 'Add an argument to every call',
    repository: 'click',
    async withStet(call) {
      await call('edit', {
        edits: [{ uses: 'term_len', pattern: 'term_len(…)', newText: 'term_len(…, 8)', all: true }],
      });
    },
    plainly({ grep, edit }) {
      const calls = new Map<string, { path: string; oldText: string }>();
      for (const { path, text } of hitsOf(grep({ pattern: '\\bterm_len\\(', glob: '*.py' })))
        for (const [oldText] of text.matchAll(/(?<!def )\bterm_len\((?:[^()]|\([^()]*\))*\)/g))
          calls.set(path + oldText, { path, oldText });
      for (const { path, oldText } of calls.values())
        edit({ path, oldText, newText: `${oldText.slice(0, -1)}, 8)`, all: true });
    },
  },
  {
    task: 'Change one key in eight manifests',
    repository: 'microservices-demo',
    async withStet(call) {
      const symbol = 'spec.template.spec.terminationGracePeriodSeconds';
      await call('edit', {
        edits: [{ glob: 'kubernetes-manifests/*.yaml', symbol, value: 10, all: true, existing: true }],
      });
    },
    plainly({ grep, edit }) {
      const paths = pathsOf(grep({ pattern: 'terminationGracePeriodSeconds', path: 'kubernetes-manifests' }));
      assert.equal(paths.length, 8);
      for (const path of paths)
        edit({ path, oldText: 'GracePeriodSeconds: 5', newText: 'GracePeriodSeconds: 10' });
    },
  },
];
