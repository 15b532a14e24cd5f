import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EditorConfigs } from '../../server/disk/editorconfig.ts';

test("a folder's settings are as old as those that it took from the folder above", () => {
  const root = mkdtempSync(join(tmpdir(), 'stet-'));
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => {
    now.mockRestore();
    rmSync(root, { recursive: true });
  });
  const configs = new EditorConfigs(root);
  configs.settingsFor(join(root, 'a.txt'));
  writeFileSync(join(root, '.editorconfig'), '[*]\ncharset = latin1\n');
  now.mockReturnValue(500);
  const inner = join(root, 'sub/b.txt');
  expect(configs.settingsFor(inner, 1000).charset).toBeUndefined();
  expect(configs.settingsFor(inner, 100).charset).toBe('latin1');
});
