/** Thrown out of a search that has run past its time. The request answers `timeout`. */
export class OutOfTime extends Error {
  constructor(
    problem: string,
    readonly advice?: string,
  ) {
    super(problem);
  }
}

/** A function for a long loop to call often. It throws `OutOfTime` once `ms` have passed. */
export function deadline(ms: number, work: string): () => void {
  const end = performance.now() + ms;
  let calls = 0;
  return () => {
    if (++calls % 256 === 0 && performance.now() > end) throw new OutOfTime(`${work} took over ${ms} ms`);
  };
}
