// Which regions each kind of target looks in.
import type { Region } from '../../syntax/embedded/regions.ts';
import { hasSymbols } from '../../syntax/embedded/structure.ts';
import type { Source } from '../../syntax/source.ts';
import type { Step } from '../target.ts';

export type Reach = (region: Region) => boolean;

const isCell: Reach = ({ cell }) => cell !== undefined;

/** Nothing where the step is for the file's own text alone. */
export function reachOf({ language }: Source, step: Step): Reach | undefined {
  if (step.uses === undefined && step.pattern !== undefined) return () => true;
  // All that Markdown embeds is examples, so it need not be looked for.
  if (language.format === 'markdown') return undefined;
  if (step.uses !== undefined) return (region) => isCell(region) || region.standing !== 'example';
  if (step.symbol !== undefined) return step.value === undefined ? hasSymbols : undefined;
  if (step.oldText !== undefined) return (region) => isCell(region) || region.standing === 'code';
  if (!language.notebook) return undefined;
  if ((step.regex ?? step.hunk) !== undefined) return isCell;
  const isForProse = (step.section ?? step.table ?? step.task) !== undefined;
  return isForProse ? (region) => region.language.format === 'markdown' : undefined;
}
