// The files that a search did not look into, and the notes that say so.
import { addTo } from '../../text/lists.ts';
import { counted } from '../../text/plural.ts';

/** How many files one note names. */
const NAMED = 10;

export class Unsearched {
  private readonly pathsByCause = new Map<string, string[]>();

  /** With `namesAll`, binaries of any type are named too. */
  constructor(readonly namesAll = false) {}

  get isEmpty(): boolean {
    return this.pathsByCause.size === 0;
  }

  /** `cause` is a sentence. Files with the same cause share a note. */
  add(path: string, cause: string): void {
    addTo(this.pathsByCause, cause, path);
  }

  notes(): string[] {
    const causes = [...this.pathsByCause];
    const notes = causes.slice(0, NAMED).map(([cause, paths]) => `Not searched: ${listed(paths)}. ${cause}`);
    const others = causes.slice(NAMED).flatMap(([, paths]) => paths);
    return others.length > 0 ? [...notes, `Not searched either: ${listed(others)}.`] : notes;
  }
}

function listed(paths: readonly string[]): string {
  const rest = paths.length - NAMED;
  return paths.slice(0, NAMED).join(', ') + (rest > 0 ? ` and ${counted(rest, 'more file')}` : '');
}
