// What a hook adds to a host's built-in edit.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { hookCommandsAround } from '../../server/setup/launch.ts';
import { bin, outputOf } from '../support/sandbox.ts';
import { typescript } from './corpus.ts';
import { inSandbox, ms, race, run, times, type Row } from './measure.ts';

export async function* hooks(): AsyncGenerator<Row> {
  const code = `${typescript(1000)}\nexport function last(a: number) {\n\treturn a + 1;\n}\n`;
  yield* await inSandbox({ 'a.ts': code }, async (box) => {
    const hook = (host, event, expected) => async () => {
      const child = spawn(process.execPath, [bin, 'hook', host], { cwd: box.root });
      child.stdin.end(JSON.stringify({ cwd: box.root, ...event }));
      assert.match((await outputOf(child)).stdout, expected);
    };
    const launch = { node: process.execPath, stet: bin, options: {}, flags: [] };
    const lines = hookCommandsAround(launch, 'gemini', join(box.base, 'notes'));
    const gemini = (tool_input, expected) => async () => {
      let said = '';
      for (const [hook_event_name, line] of [
        ['BeforeTool', lines.before],
        ['AfterTool', lines.after],
      ]) {
        const child = spawn('sh', ['-c', line], { cwd: box.root });
        child.stdin
          .on('error', () => {})
          .end(JSON.stringify({ cwd: box.root, hook_event_name, tool_name: 'replace', tool_input }));
        said += (await outputOf(child)).stdout;
      }
      assert.match(said, expected);
    };
    const quote = { file_path: 'a.ts', old_string: '    return a+1;', new_string: '    return a+2;' };
    const command =
      '*** Begin Patch\n*** Update File: a.ts\n@@\n-    return a+1;\n+    return a+2;\n*** End Patch\n';
    const [bare, ...ours] = await race(40, 20, [
      () => run(process.execPath, ['-e', '0'], box.root),
      hook('claude', { tool_name: 'Edit', tool_input: quote }, /"old_string":"\\treturn/),
      hook('codex', { tool_name: 'apply_patch', tool_input: { command } }, /-\\treturn/),
      gemini({ ...quote, old_string: 'return a + 1;\n}', new_string: 'return a + 2;\n}' }, /^$/),
      gemini(quote, /tool_input[^]*Matched/),
    ]);
    const works = [
      'A hook repairs a misquoted replacement in 1,000 lines',
      'A hook repairs a misquoted patch in 1,000 lines',
      "Gemini CLI's two hooks, for an edit that needs no note",
      "Gemini CLI's two hooks, for a misquote, with its note",
    ];
    return works.map((work, i) => ({
      work,
      measured: `${ms(ours[i])}; \`node -e 0\` ${ms(bare)}; ${times(ours[i] / bare)}`,
      target: '≤ 2×',
      holds: ours[i] / bare <= 2,
    }));
  });
}
