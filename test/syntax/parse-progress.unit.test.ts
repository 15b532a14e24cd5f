import { afterEach, expect, test, vi } from 'vitest';
import { Progress } from '../../server/syntax/parse-progress.ts';

afterEach(() => vi.restoreAllMocks());

/** How many reports each of three slices has, when each report takes so long. */
function slices({ wallMs, cpuMs }) {
  let reports = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => reports * wallMs);
  vi.spyOn(process, 'cpuUsage').mockImplementation((before) => ({
    user: reports * cpuMs * 1000 - (before?.user ?? 0),
    system: 0,
  }));
  const progress = new Progress();
  return [1, 2, 3].map(() => {
    const first = reports;
    progress.beginSlice();
    do reports++;
    while (!progress.report());
    return reports - first;
  });
}

test('a loaded machine does not move the pauses of a parse', () => {
  expect(slices({ wallMs: 20, cpuMs: 0.03 })).toEqual([200, 200, 200]);
});

test('a parse whose steps are slow pauses by the clock', () => {
  expect(slices({ wallMs: 20, cpuMs: 20 })).toEqual([6, 1, 1]);
});
