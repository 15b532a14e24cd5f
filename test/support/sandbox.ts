// A temporary workspace with a real daemon, which is stopped when the test ends.
import { spawn, type ChildProcess } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { onTestFinished } from 'vitest';
import { Stet, StetError } from '../../server/client/index.ts';
import { bytesOf } from '../../server/disk/files.ts';

export const bin = resolve('dist/stet.cjs');

/** For `beforeAll`: call `dispose` in `afterAll`. It sets STET_HOME for this process. */
export function openSandbox(files: Record<string, string | Buffer> = {}) {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), 'stet-')));
  const [root, home] = [join(base, 'work'), join(base, 'home')];
  mkdirSync(root);
  process.env.STET_HOME = home;
  const env = { ...process.env };
  const clients: Stet[] = [];
  const box = {
    base,
    root,
    home,
    env,
    path: (name) => join(root, name),
    write(name, content) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), content);
    },
    text: (name) => readFileSync(join(root, name), 'utf8'),
    /** For a file that another program may be saving. */
    textIfAny: (name) => bytesOf(join(root, name))?.toString(),
    bytes: (name) => readFileSync(join(root, name)),
    /** Every file's text, by path. */
    tree: (folder = root) =>
      Object.fromEntries(
        (readdirSync(folder, { recursive: true }) as string[])
          .filter((name) => statSync(join(folder, name)).isFile())
          .map((name) => [name.replaceAll(sep, '/'), readFileSync(join(folder, name), 'utf8')]),
      ),
    client(options = {}) {
      clients.push(new Stet({ root, name: 'test', ...options }));
      return clients.at(-1)!;
    },
    /** Runs the built command in the root. */
    run(args, { input = '' as string | Buffer, cwd = root, env: more = {} } = {}) {
      const child = spawn(process.execPath, [bin, ...args], { cwd, env: { ...env, ...more } });
      child.stdin.on('error', () => {}).end(input);
      return outputOf(child);
    },
    async dispose() {
      process.env.STET_HOME = home;
      await Promise.all(clients.map((client) => client.close()));
      await new Stet({ root }).stopDaemon();
      rmSync(base, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  for (const [name, content] of Object.entries(files)) box.write(name, content);
  return Object.assign(box, { stet: box.client() });
}

/** For use inside a test. */
export function sandbox(files: Record<string, string | Buffer> = {}) {
  const box = openSandbox(files);
  onTestFinished(box.dispose);
  return box;
}

/** The error that a request is refused with. */
export async function refusal(request: Promise<unknown>): Promise<StetError> {
  const outcome = await request.catch((error) => error);
  if (outcome instanceof StetError) return outcome;
  throw outcome instanceof Error
    ? outcome
    : new Error(`Expected a refusal, and got ${JSON.stringify(outcome)}`);
}

/** Waits for a condition, and gives its value. */
export async function until<T>(condition: () => T | Promise<T>, ms = 20_000): Promise<NonNullable<T>> {
  for (const end = Date.now() + ms; ; await new Promise((wake) => setTimeout(wake, 10))) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > end) throw new Error(`Still false after ${ms} ms: ${condition}`);
  }
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
  } catch {
    return false;
  }
}

/** What a process printed, once it has ended. */
export function outputOf(child: ChildProcess) {
  const out = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (chunk) => (out[name] += chunk));
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((done, fail) =>
    child.on('error', fail).on('close', (status) => done({ status, ...out })),
  );
}
