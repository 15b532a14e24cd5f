// Lists the files of a search, with what the walk left out, and picks those that are worth reading.
import { lstatOf, pathBelow, statOf } from '../../disk/files.ts';
import { unlessUnreadable } from '../../disk/readable.ts';
import { trackedAt } from '../../disk/git.ts';
import { filesHolding } from '../../disk/ripgrep.ts';
import { walkFolders, type Listing } from '../../disk/walk.ts';
import type { Client } from '../access.ts';
import { pacer, type Job } from '../jobs.ts';
import type { Parts } from '../parts.ts';
import type { Files } from './globs.ts';
import type { Sieve } from './sieve.ts';

/** Fewer files than this are read sooner than ripgrep starts. */
const RIPGREP_FROM = 200;

/** What was found from one start of a walk. */
interface Walked {
  readonly folder: string;
  readonly depth: number | undefined;
  readonly reals: string[];
  /** The folders that have something that is not among their `files`, or that is too large. */
  readonly exceptions: Listing[];
}

export class Survey {
  private constructor(
    /** The real paths, shallowest first for each start, and then those that only an editor has. */
    readonly reals: readonly string[],
    private readonly walks: readonly Walked[],
    private readonly isWanted: (real: string) => boolean,
    private readonly buffered: readonly string[],
  ) {}

  static async of(
    { root, buffers }: Pick<Parts, 'root' | 'buffers'>,
    client: Client,
    files: Files,
    job: Job,
  ): Promise<Survey> {
    const pace = pacer({ signal: job.signal });
    const isWanted = (real: string): boolean => files.includes(real) && client.mayRead(real);
    const walks: Walked[] = [];
    for (const { real: folder, depth } of files.starts) {
      const isFile = statOf(folder)?.isFile();
      const walked: Walked = {
        folder,
        depth,
        reals: isFile ? [folder].filter(isWanted) : [],
        exceptions: [],
      };
      walks.push(walked);
      for (const listing of isFile ? [] : walkFolders(root, folder, depth)) {
        for (const real of listing.files) if (isWanted(real)) walked.reals.push(real);
        if (listing.closed || listing.ignored.length + listing.oversized.length > 0)
          walked.exceptions.push(listing);
        // An `await` for each of many folders would cost as much as the walk.
        const pause = pace();
        if (pause) await pause;
      }
    }
    const buffered = buffers.files().filter(isWanted);
    const onDisk = walks.length === 1 ? walks[0]!.reals : [...new Set(walks.flatMap(({ reals }) => reals))];
    return new Survey([...onDisk, ...buffered.filter((real) => !statOf(real))], walks, isWanted, buffered);
  }

  /** The files that ripgrep does not rule out, in order, and those that it shows to pass. Without it, all are left. */
  async candidates(
    sieve: Sieve,
    job: Job,
  ): Promise<{ reals: readonly string[]; passed?: ReadonlySet<string> }> {
    if (sieve.testsNone || this.reals.length < RIPGREP_FROM) return { reals: this.reals };
    const patterns = sieve.patternsFor(this.reals);
    const kept = new Set(this.buffered);
    const passed = new Set<string>();
    for (const { folder, depth, reals, exceptions } of this.walks) {
      const oversized = exceptions.flatMap((listing) => listing.oversized);
      const closed = exceptions.filter((listing) => listing.closed).map((listing) => listing.folder);
      const unwanted = [...oversized, ...closed, ...exceptions.flatMap((listing) => listing.ignored)];
      const holding =
        reals.length < RIPGREP_FROM
          ? undefined
          : await filesHolding({ folder, depth, patterns, unwanted }, job.signal);
      for (const real of holding ? [...holding, ...oversized] : reals) kept.add(real);
      if (sieve.hasOneTest) for (const real of holding ?? []) passed.add(real);
    }
    return { reals: this.reals.filter((real) => kept.has(real) || sieve.passesUnread(real)), passed };
  }

  /** The files that git tracks although a rule ignores them. */
  trackedAndIgnored(): string[] {
    const tracked = this.walks
      .flatMap(({ exceptions }) => exceptions)
      .flatMap(({ repository, ignored }) => (repository ? trackedAt(repository, ignored) : []))
      .filter((real) => this.isWanted(real) && unlessUnreadable(() => lstatOf(real)?.isFile()));
    // Another glob of the list may start inside the ignored folder.
    const listed = new Set(tracked.length > 0 && this.walks.length > 1 ? this.reals : []);
    return [...new Set(tracked)].filter((real) => !listed.has(real));
  }

  /** The folders that were not entered, unless another glob of the list starts inside them. */
  closedFolders(): Listing[] {
    const isEntered = ({ folder, closed }: Listing): boolean =>
      closed === 'worktree' && this.walks.some((walked) => pathBelow(folder, walked.folder) !== undefined);
    const closed = this.walks.flatMap(({ exceptions }) => exceptions).filter((listing) => listing.closed);
    return [...new Map(closed.map((one) => [one.folder, one])).values()].filter((one) => !isEntered(one));
  }
}
