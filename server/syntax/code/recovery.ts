// The declarations of a text that its grammar misreads.
// An error in one body can stretch or hide the declarations around it, so they are read with the bodies emptied.
import type { Change } from '../../text/changes.ts';
import { contains, type Span } from '../../text/lines.ts';
import { countWhile } from '../../text/lists.ts';
import type { Problem } from '../items.ts';
import type { Source } from '../source.ts';
import { assemble, holdsDeclarations, searchTree, type Declaration, type Found } from './assemble.ts';
import { confirmed } from './confirm.ts';
import { blanked, blocksOf, masked, type Block } from './masks.ts';
import { gapFills, treeProblems } from './problems.ts';
import type { OutlineRules } from './rules.ts';

/** Each level of nested types costs a parse. */
const MOST_LEVELS = 6;

/** Parses a text with masks. The tree lasts until the recovery ends. */
type Parse = (source: Source, masks: readonly Change[]) => Source;

/** What one tree shows. */
interface Reading {
  readonly found: readonly Found[];
  readonly problems: readonly Problem[];
}

export function recoverDeclarations(
  source: Source,
  rules: OutlineRules,
  masks: readonly Change[],
): Declaration[] {
  const held: Source[] = [];
  const parse: Parse = (from, changes) => {
    held.push(masked(from, changes));
    return held.at(-1)!;
  };
  try {
    const whole = bestMasked(source, masks, parse);
    const plain = read(source, rules, whole);
    const { found, problems } =
      plain.problems.length > 0 ? byBlocks(source, rules, whole, plain, parse) : plain;
    return confirmed(source, whole, assemble(source.text, rules, found), problems);
  } finally {
    for (const parsed of held) parsed.release();
  }
}

function read({ text }: Source, rules: OutlineRules, parsed: Source): Reading {
  return { found: parsed.tree ? searchTree(text, rules, parsed.tree) : [], problems: treeProblems(parsed) };
}

/** The text with the masks that do it no harm, and with its grammar's gaps filled if less of it is in error then. */
function bestMasked(source: Source, masks: readonly Change[], parse: Parse): Source {
  const all = parse(source, masks);
  const problems = treeProblems(all);
  if (problems.length === 0) return all;
  if (masks.length > 0 && !source.tree!.rootNode.hasError) {
    const blamed = new Set(problems.map(({ from }) => masks.findLast((mask) => mask.from <= from)));
    const harmless = masks.filter((mask) => !blamed.has(mask));
    const fewer = parse(source, harmless);
    return fewer.tree?.rootNode.hasError ? parse(source, []) : fewer;
  }
  const fills = gapFills(all, problems);
  const filled = fills.length > 0 ? parse(all, fills) : all;
  return weightOf(treeProblems(filled)) < weightOf(problems) ? filled : all;
}

/** One error over a whole file is worse than a few small ones. */
function weightOf(problems: readonly Problem[]): number {
  return problems.reduce((sum, { from, to }) => sum + 1 + to - from, 0);
}

/** Reads from the outside in, opening only the blocks that hold members. What the others hold comes from `plain`. */
function byBlocks(source: Source, rules: OutlineRules, whole: Source, plain: Reading, parse: Parse): Reading {
  let emptied: readonly Block[] = blocksOf(whole) ?? [];
  for (let level = 0; level < MOST_LEVELS && emptied.length > 0; level++) {
    const blanks = emptied.map((block) => blanked(whole.text, block));
    const outer = read(source, rules, parse(whole, blanks));
    const code = codeBlocks(outer.found, emptied);
    if (code.size < emptied.length) {
      emptied = emptied.flatMap((block) => (code.has(block) ? [block] : block.blocks));
      continue;
    }
    const blockAt = (offset: number): Block | undefined =>
      emptied[countWhile(emptied, ({ to }) => to <= offset)];
    const isInside = (span: Span): boolean => contains(blockAt(span.from) ?? { from: -1, to: -1 }, span);
    return {
      found: [...outer.found, ...plain.found.filter(isInside)],
      problems: [...outer.problems, ...plain.problems.flatMap((problem) => cutTo(problem, emptied))],
    };
  }
  return plain;
}

/** The blocks that belong to a function, a variable or another local region. */
function codeBlocks(found: readonly Found[], blocks: readonly Block[]): Set<Block> {
  const code = new Set<Block>();
  for (const one of found) {
    if (!one.local && holdsDeclarations(one.kind)) continue;
    for (let i = countWhile(blocks, ({ from }) => from <= one.from); blocks[i] && blocks[i]!.to < one.to; i++)
      code.add(blocks[i]!);
  }
  return code;
}

/** The parts of a problem that lie in some blocks. */
function cutTo(problem: Problem, blocks: readonly Block[]): Problem[] {
  const first = countWhile(blocks, ({ to }) => to < problem.from);
  const last = countWhile(blocks, ({ from }) => from <= problem.to);
  return blocks.slice(first, last).map(({ from, to }) => ({
    ...problem,
    from: Math.max(from, problem.from),
    to: Math.min(to, problem.to),
  }));
}
