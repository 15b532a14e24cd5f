// The ways in which the path of a declaration may be written.
import { isTest } from '../../syntax/code/captures.ts';
import { pathOf, type Declaration } from '../../syntax/code/declarations.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Analysis, Source } from '../../syntax/source.ts';

export type Path = readonly string[];

/** A declaration with those around it, outermost first. */
export function chainOf(declaration: Declaration): Declaration[] {
  return declaration.parent ? [...chainOf(declaration.parent), declaration] : [declaration];
}

/** The path by the names that an outline shows: `impl Display for Point.fmt`. */
export function outlinePath(declaration: Declaration): Path {
  return chainOf(declaration).map(({ name }) => name);
}

/** Its own path and the outline's. The tests that it stands in may be left out. */
export function usualPaths(declaration: Declaration): Path[] {
  const outsideTests = chainOf(declaration).filter((one) => !isTest(one));
  return [pathOf(declaration), outlinePath(declaration), outsideTests.map(({ name }) => name)];
}

const packages: Analysis<{ at: number; name: string }[]> = {
  compute(source) {
    const statement = outlineRulesOf(source)?.package;
    const found = statement ? [...source.text.matchAll(statement)] : [];
    return found.map((match) => ({ at: match.index, name: match[1]! }));
  },
};

/** The paths as the language may spell them: with the file's package, a receiver, or a block's trait. */
export function otherPaths(source: Source, declaration: Declaration): Path[] {
  const { name, qualifier, parent, from } = declaration;
  const own = qualifier ? [`${qualifier}.${name}`] : namesOfBlock(declaration);
  const around = parent ? pathOf(parent).slice(0, -1) : [];
  const holders = parent
    ? [[parent.extends ?? parent.name], ...namesOfBlock(parent).map((one) => [one])]
    : [[]];
  const trait = parent?.extends && /^\w+ (\S+) \w+ /.exec(parent.name)?.[1];
  const paths = [...holders, ...(trait ? [[trait]] : [])].flatMap((holder) =>
    [name, ...own].map((last) => [...around, ...holder, last]),
  );
  const inPackage = source.get(packages).findLast(({ at }) => at < from)?.name;
  return inPackage ? paths.map((path) => [inPackage, ...path]) : paths;
}

/** `impl fmt::Display for P` is also `impl Display for P`, and either without its first word. */
function namesOfBlock({ name, extends: extended }: Declaration): string[] {
  if (!extended) return [];
  const names = [name, name.replace(/\w+::/g, '')];
  return [...names, ...names.map((one) => one.replace(/^\w+ (?=.* )/, ''))];
}
