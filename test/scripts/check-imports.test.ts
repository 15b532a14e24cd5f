import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

test('the import check names a cycle of files, a cycle of folders, and an import against the layers', () => {
  const root = mkdtempSync(join(tmpdir(), 'stet-imports-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const files = {
    'text/a.ts': "import './b.ts';",
    'text/b.ts': "import type { A } from './a.ts';",
    'workspace/feed/one.ts': "import '../history/one.ts';",
    'workspace/history/two.ts': "import '../feed/two.ts';",
    'syntax/up.ts': "import '../workspace/feed/one.ts';",
    'syntax/down.ts': "import '../text/a.ts';",
    'operations/io.ts': "import 'node:fs';",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const { status, stdout } = spawnSync(process.execPath, ['scripts/check-imports.js', root], {
    encoding: 'utf8',
  });
  expect(status).toBe(1);
  expect(stdout.trim().split('\n')).toHaveLength(4);
  expect(stdout).toContain('text/a.ts imports text/b.ts');
  expect(stdout).toContain('workspace/history/two.ts imports workspace/feed/two.ts');
  expect(stdout).toContain('syntax/ may not import workspace/');
  expect(stdout).toContain('operations/ does no I/O');
});
