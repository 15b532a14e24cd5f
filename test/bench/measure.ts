// Timing, and the rows that the benchmark prints.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { openSandbox } from '../support/sandbox.ts';

export interface Row {
  work: string;
  measured: string;
  target?: string;
  holds?: boolean;
}

export const quantile = (values: number[], q: number) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * q))];
export const median = (values: number[]) => quantile(values, 0.5);
export const ms = (value: number) =>
  `${value < 20 ? value.toFixed(1) : Math.round(value).toLocaleString('en')} ms`;
export const mb = (bytes: number) => `${Math.round(bytes / 2 ** 20)} MB`;
export const times = (ratio: number) => `${ratio.toFixed(ratio < 10 ? 2 : 0)}×`;
export const count = (value: number) => value.toLocaleString('en');

export async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** What a contender does after it has answered must not run in the next one's time. */
const SETTLE_MS = 5;

/** Each contender's median, taking turns so that all meet the same machine. `after` runs untimed after each round. */
export async function race(
  rounds: number,
  warmUp: number,
  contenders: ((round: number) => unknown)[],
  after?: (round: number) => unknown,
) {
  const samples = contenders.map((): number[] => []);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [i, contender] of contenders.entries()) {
      const taken = await time(() => contender(round));
      if (round >= warmUp) samples[i].push(taken);
      if (contenders.length > 1) await sleep(SETTLE_MS);
    }
    await after?.(round);
  }
  return samples.map(median);
}

export async function inSandbox<T>(
  files,
  work: (box: ReturnType<typeof openSandbox>) => Promise<T>,
): Promise<T> {
  const box = openSandbox(files);
  try {
    return await work(box);
  } finally {
    await box.dispose();
  }
}

export function run(
  command: string,
  args: string[],
  cwd: string,
): Promise<{ status: number | null; stdout: string }> {
  const child = spawn(command, args, { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  let stdout = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => (stdout += chunk));
  return new Promise((done, fail) =>
    child.on('error', fail).on('close', (status) => done({ status, stdout })),
  );
}
