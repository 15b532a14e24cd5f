// Makes a kind of target look in the languages inside a file too. The planner plans each region as a file of its own.
import { regionAround, regionsOf, type Region } from '../../syntax/embedded/regions.ts';
import { injectionRulesOf } from '../../syntax/injection-rules.ts';
import { notebookOf } from '../../syntax/notebook/cells.ts';
import type { Source } from '../../syntax/source.ts';
import { identifierOf } from '../../syntax/uses/name.ts';
import { yielding } from '../../syntax/yielding.ts';
import { ordered } from '../../text/changes.ts';
import type { Span } from '../../text/lines.ts';
import { paced } from '../../text/turns.ts';
import { escapeNotes, isForJson, namesKey, unquotedOutputs } from '../notebook/raw.ts';
import { tiers } from '../quote/tiers.ts';
import { Refusal } from '../refusal.ts';
import type { Match, Search, Step, TargetKind } from '../target.ts';
import { findUses } from '../uses/target.ts';
import { matchInFile, refusalInFile } from './match.ts';
import { withKeys } from './object.ts';
import { reachOf } from './reach.ts';

type KindOf = (source: Source, step: Step) => TargetKind;

/** A miss is explained in so many regions at most: those that share the most words with the target. */
const EXPLAINED_REGIONS = 8;

const wrapped = new WeakMap<TargetKind, TargetKind>();

/** `own` is the kind for the file's own text. It gets only the matches that lie in no region. */
export function throughRegions(own: TargetKind, kindOf: KindOf): TargetKind {
  if (!wrapped.has(own)) wrapped.set(own, wrap(own, kindOf));
  return wrapped.get(own)!;
}

function wrap(own: TargetKind, kindOf: KindOf): TargetKind {
  return {
    ...own,
    actions: [...new Set([...own.actions, 'at' as const])],
    find: (source, step, search) => new RegionSearch(source, step, search, own, kindOf).find(),
    explain: (source, step, search) => new RegionSearch(source, step, search, own, kindOf).explain(),
    change: (source, selections) =>
      own.change(source, selections).map((plan, i) => {
        const notes = escapeNotes(source, selections[i]!);
        return plan instanceof Refusal || notes.length === 0
          ? plan
          : { ...plan, notes: [...(plan.notes ?? []), ...notes] };
      }),
    adopt(source, step, candidate) {
      const region = regionAround(regionsOf(source), candidate);
      const kind = region && reachOf(source, step)!(region) ? kindOf(region.source, step) : undefined;
      const match = kind?.adopt?.(region!.source, step, region!.toRegion(candidate));
      if (!match) return own.adopt?.(source, step, candidate);
      return match instanceof Refusal ? refusalInFile(region!, match) : matchInFile(region!, match);
    },
    read: (source, match) => (match.inner ? {} : (own.read?.(source, match) ?? {})),
    readingNotes(source, match) {
      if (!match.inner) return own.readingNotes?.(source, match) ?? [];
      const { region, match: inner } = match.inner;
      // They name lines, and a cell's are not the file's.
      return region.cell ? [] : (own.readingNotes?.(region.source, inner) ?? []);
    },
    overwrites: (source, { match, step }) =>
      (match.inner ? match.code : own.overwrites?.(source, { match, step })) ??
      source.text.slice(match.from, match.to),
  };
}

class RegionSearch {
  constructor(
    private readonly source: Source,
    private readonly step: Step,
    private readonly search: Search,
    private readonly own: TargetKind,
    private readonly kindOf: KindOf,
  ) {}

  async find(): Promise<Match[] | Refusal> {
    const regions = this.regions();
    if (regions.length === 0) return this.own.find(this.source, this.step, this.search);
    const found: Match[][] = [];
    const searched: Region[] = [];
    for await (const region of paced(regions)) {
      const matches = await this.findIn(region);
      // A pattern may be none in one of the file's languages.
      if (matches instanceof Refusal && matches.reason === 'invalid-pattern') continue;
      if (matches instanceof Refusal) return refusalInFile(region, matches);
      searched.push(region);
      found.push(matches, await this.prefixedUses(region));
    }
    const inner = closest(ordered(found.flat()));
    return regions[0]!.cell ? this.inNotebook(inner) : this.inText(inner, searched);
  }

  explain(): Refusal {
    const { source, step, search } = this;
    const words = (step.oldText ?? step.pattern ?? step.symbol ?? step.uses ?? '').match(/\w+/g) ?? [];
    const likeliest = this.regions()
      .filter(({ standing, cell }) => cell !== undefined || standing === 'code')
      .map((region) => ({ region, shared: words.filter((word) => region.text.includes(word)).length }))
      .sort((a, b) => b.shared - a.shared)
      .slice(0, EXPLAINED_REGIONS);
    const inner = likeliest.map(({ region }) => {
      const kind = this.kindOf(region.source, step);
      return refusalInFile(region, kind.explain(region.source, this.innerStep, this.searchIn(region)));
    });
    const isNotebook = likeliest[0]?.region.cell !== undefined;
    const own = (): Refusal => this.own.explain(source, step, search);
    const misses = isNotebook ? inner : [own(), ...inner];
    const similarity = ({ details }: Refusal): number =>
      details.candidates?.[0] ? (details.candidates[0].similarity ?? 0) : -1;
    const [best, ...others] = misses.toSorted((a, b) => similarity(b) - similarity(a));
    if (!isNotebook) return best!;
    // Rivals in other cells count, or `tolerance` would take one of two that are alike.
    const candidates = [best!, ...others]
      .flatMap(({ details }) => details.candidates ?? [])
      .sort((a, b) => (b.similarity ?? 0) - (a.similarity ?? 0));
    return best!.with({
      candidates: candidates.slice(0, Math.max(2, best!.details.candidates?.length ?? 0)),
    });
  }

  private regions(): Region[] {
    const { source, step, search } = this;
    const notebook = notebookOf(source);
    if (notebook && namesKey(notebook, step)) return [];
    const reaches = reachOf(source, step)!;
    return regionsOf(source).filter(
      (region) => reaches(region) && region.from <= search.scope.to && search.scope.from <= region.to,
    );
  }

  /** A hunk's line number is the file's. */
  private get innerStep(): Step {
    const { step } = this;
    return step.hunk ? { ...step, hunk: { ...step.hunk, line: undefined } } : step;
  }

  private searchIn(region: Region): Search {
    return { ...this.search, scope: region.toRegion(this.search.scope), previous: undefined };
  }

  private async findIn(region: Region): Promise<Match[] | Refusal> {
    const { innerStep: step } = this;
    // Most regions have no match, and need not have their grammar loaded to show it.
    const isNamed = step.pattern !== undefined || step.uses !== undefined;
    if (isNamed && this.own.requires?.(step).some((word) => !region.text.includes(word))) return [];
    const find = (): ReturnType<TargetKind['find']> =>
      this.kindOf(region.source, step).find(region.source, step, this.searchIn(region));
    const matches = await yielding(find);
    if (matches instanceof Refusal) return matches;
    const read = await yielding(() => withKeys(region, step, matches));
    return read.map((match) => matchInFile(region, match));
  }

  /** A file may let a mark before a name use it, as Svelte's `$count` does the store `count`. */
  private async prefixedUses(region: Region): Promise<Match[]> {
    const { source, step } = this;
    const prefix = injectionRulesOf(source.language, source.grammars)?.usePrefix;
    if (!prefix || step.uses === undefined || step.pattern !== undefined || !region.text.includes(prefix))
      return [];
    const uses = await yielding(() =>
      findUses(
        region.source,
        prefix + identifierOf(region.source, step.uses!),
        region.toRegion(this.search.scope),
      ),
    );
    return uses
      .filter(({ from, member }) => !member && region.source.text.startsWith(prefix, from))
      .map((use) => matchInFile(region, { ...use, from: use.from + prefix.length }));
  }

  private findOwn(search: Search): Promise<Match[] | Refusal> {
    return yielding(() => this.own.find(this.source, this.step, search));
  }

  /** Code comes first. The JSON is searched when only that can be meant. */
  private async inNotebook(inner: Match[]): Promise<Match[] | Refusal> {
    const { source, step, search } = this;
    const isCodeOnly = step.uses !== undefined || (step.section ?? step.table ?? step.task) !== undefined;
    if (isCodeOnly || step.within?.cell !== undefined) return inner;
    if (inner.length > 0 && !(await yielding(() => isForJson(source, step, inner)))) return inner;
    const raw: Match[][] = [];
    for await (const scope of paced(
      gapsBetween(await yielding(() => unquotedOutputs(source, step)), search.scope),
    )) {
      const matches = await this.findOwn({ ...search, scope });
      if (matches instanceof Refusal) return inner;
      raw.push(matches);
    }
    return raw.flat().length > 0 ? closest(raw.flat()) : inner;
  }

  /** What a region's own language has searched is not read again as the file's. */
  private async inText(inner: Match[], searched: readonly Region[]): Promise<Match[] | Refusal> {
    const { step, search } = this;
    const own: Match[][] = [];
    for (const scope of step.uses === undefined ? [search.scope] : gapsBetween(searched, search.scope)) {
      const matches = await this.findOwn({ ...search, scope });
      if (matches instanceof Refusal) return inner.length > 0 ? inner : matches;
      own.push(matches);
    }
    // An element and a function may share a name, and then the new text tells which is meant.
    if (step.symbol !== undefined && own[0]!.length > 0 && step.newText?.trimStart().startsWith('<'))
      return own[0]!;
    const read = step.oldText === undefined ? searched : inner.map((match) => match.inner!.region);
    return closest(ordered([...inner, ...own.flat().filter((match) => !regionAround(read, match))]));
  }
}

/** The matches of the strictest tier that has any, as in one text. */
function closest(matches: Match[]): Match[] {
  const rank = ({ tier }: Match): number => (tier ? tiers.indexOf(tier) : tiers.length);
  const best = matches.reduce((least, match) => Math.min(least, rank(match)), Infinity);
  return matches.filter((match) => rank(match) === best);
}

function gapsBetween(regions: readonly Span[], scope: Span): Span[] {
  const starts = [scope.from, ...regions.map(({ to }) => to)];
  return starts
    .map((from, i) => ({
      from: Math.max(from, scope.from),
      to: Math.min(regions[i]?.from ?? scope.to, scope.to),
    }))
    .filter(({ from, to }) => from < to);
}
