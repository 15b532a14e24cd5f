import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { TreeWatch } from '../../server/disk/tree-watch.ts';
import { until } from '../support/sandbox.ts';

async function watched(names: string[]) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'stet-')));
  const at = (name) => join(root, name);
  const write = (name, text = 'x') => {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), text);
  };
  for (const name of names) write(name, name === '.gitignore' ? 'out/\n*.log\n' : 'x');
  const written = Date.now();
  await until(() => Date.now() > written + 1);
  const events = new Set<string>();
  const tree = new TreeWatch(
    root,
    (folder, onEvent) => fs.watch(folder, (_event, name) => onEvent(name)).on('error', () => onEvent(null)),
    (path, event) =>
      event !== 'unsure' && events.add(`${event} ${relative(root, path).replaceAll(sep, '/')}`),
  );
  onTestFinished(() => {
    tree.close();
    fs.rmSync(root, { recursive: true, force: true });
  });
  await tree.ready;
  const hears = async (...wanted) => {
    await until(() => wanted.every((event) => events.has(event)));
    expect([...events].sort()).toEqual(wanted.sort());
    events.clear();
  };
  return { at, write, hears };
}

test('new, changed and removed files are told apart, and ignored ones and new modes are not told', async () => {
  const { at, write, hears } = await watched(['.gitignore', 'a/b', 'a/c', 'a/d', 'out/e']);
  fs.chmodSync(at('a/d'), 0o600);
  write('out/e', 'longer');
  write('a/f.log');
  write('a/b', 'longer');
  fs.rmSync(at('a/c'));
  write('g/h/i');
  await hears('changed a/b', 'changed a/c', 'added g/h/i');
});

test('a folder that is moved, made again, or replaced by a file is still followed', async () => {
  const { at, write, hears } = await watched(['a/b/c']);
  fs.renameSync(at('a'), at('z'));
  await hears('changed a/b/c', 'added z/b/c');
  write('z/b/c', 'longer');
  await hears('changed z/b/c');
  fs.rmSync(at('z'), { recursive: true });
  write('z/b/d');
  await hears('changed z/b/c', 'added z/b/d');
  write('z/b/e');
  await hears('added z/b/e');
  fs.rmSync(at('z/b'), { recursive: true });
  write('z/b');
  await hears('changed z/b/d', 'changed z/b/e', 'added z/b');
});
