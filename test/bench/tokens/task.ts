// A task, and the tools that agents have without stet: read by lines, grep, exact edit and write.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rgPath } from '@vscode/ripgrep';

export interface Task {
  task: string;
  /** The workspace: these files, or a copy of this repository. */
  files?: Record<string, string>;
  repository?: string;
  withStet(call: (tool: string, input: object) => Promise<string>): Promise<void>;
  plainly(tools: ReturnType<typeof plainTools>): void;
  /** Applied to each file that stet changed, before it is compared with the plain tools' result. */
  aside?(text: string): string;
}

/** They answer as briefly as they can, and need no read before an edit. `spend` hears of each call. */
export function plainTools(root: string, spend: (tool: string, input: object, answer: string) => void) {
  const tool =
    <I extends object>(name: string, run: (input: I) => string) =>
    (input: I) => {
      const answer = run(input);
      spend(name, input, answer);
      return answer;
    };
  return {
    grep: tool('grep', ({ pattern, path = '.', glob, after, files }: any) => {
      const flags = [
        files ? '--files-with-matches' : '--line-number',
        ...(after ? ['-A', after] : []),
        ...(glob ? ['--glob', glob] : []),
      ];
      const args = ['--no-config', '--sort=path', ...flags.map(String), '-e', pattern, ...[path].flat()];
      return spawnSync(rgPath, args, { cwd: root, encoding: 'utf8' }).stdout.replace(/^\.\//gm, '');
    }),
    read: tool('read', ({ path, lines: [first, last] = [1, Infinity] }: any) =>
      readFileSync(join(root, path), 'utf8')
        .split('\n')
        .map((line, i) => `${i + 1}\t${line}`)
        .slice(first - 1, last)
        .join('\n'),
    ),
    edit: tool('edit', ({ path, oldText, newText, all }: any) => {
      const pieces = readFileSync(join(root, path), 'utf8').split(oldText);
      if (pieces.length < 2 || (pieces.length > 2 && !all))
        throw new Error(`${path} has ${oldText} ${pieces.length - 1} times.`);
      writeFileSync(join(root, path), pieces.join(newText));
      return `Edited ${path}.`;
    }),
    write: tool('write', ({ path, text }: any) => {
      writeFileSync(join(root, path), text);
      return `Wrote ${path}.`;
    }),
  };
}
