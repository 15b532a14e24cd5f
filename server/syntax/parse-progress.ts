// When a parse pauses to let other requests in, and when it has passed its limits.
import { limits } from '../text/limits.ts';
import { SLICE_MS } from '../text/turns.ts';
import type { ParseFailure } from './source.ts';

/** tree-sitter reports its progress after this many steps. */
const STEPS_PER_REPORT = 100;
/** A parse pauses after this many reports, some 6 ms. It counts steps and not time, so load cannot change its tree. */
const REPORTS_PER_SLICE = 200;
/** A slice that takes this much CPU time has steps that grow with the text, as some recoveries from an error do. */
const SLOW_SLICE_MS = 100;

export class Progress {
  private reports = 0;
  private spentMs = 0;
  private sliceBegan = performance.now();
  private cpuBefore = process.cpuUsage();
  /** Once a slice has been slow, the rest go by the clock. */
  private isSlow = false;

  beginSlice(): void {
    this.sliceBegan = performance.now();
    this.cpuBefore = process.cpuUsage();
  }

  /** Whether to pause. */
  report(): boolean {
    if (++this.reports % REPORTS_PER_SLICE === 0) return true;
    const ms = performance.now() - this.sliceBegan;
    this.isSlow ||= ms > SLOW_SLICE_MS && this.sliceCpuMs() > SLOW_SLICE_MS;
    return this.isSlow && ms > SLICE_MS;
  }

  /** Gives the limit that the parse has passed, if any. */
  endSlice(): ParseFailure | undefined {
    this.spentMs += this.sliceCpuMs();
    if (this.reports * STEPS_PER_REPORT > limits.parseSteps) return 'too-large';
    return this.spentMs > limits.parseMs ? 'too-slow' : undefined;
  }

  private sliceCpuMs(): number {
    return process.cpuUsage(this.cpuBefore).user / 1000;
  }
}
