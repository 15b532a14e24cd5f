// Matches and refusals of a region, as those of its file.
import { say } from '../../protocol/message.ts';
import type { Region } from '../../syntax/embedded/regions.ts';
import type { Span } from '../../text/lines.ts';
import { Refusal } from '../refusal.ts';
import type { Match } from '../target.ts';

function codeOf(region: Region, { from, to }: Span): string | undefined {
  return region.cell && region.text.slice(from, to);
}

export function matchInFile(region: Region, match: Match): Match {
  const { tier, captures, role, certain, label, extent } = match;
  return {
    ...region.toFile(match),
    tier,
    captures,
    role,
    certain,
    label: region.cell && label ? `cell ${region.cell.number}: ${label}` : label,
    extent: extent && region.toFile(extent),
    code: codeOf(region, match),
    inner: { region, match },
  };
}

/** A cell's line numbers are its own, so the cell is named. */
export function refusalInFile(region: Region, { reason, problem, details }: Refusal): Refusal {
  const candidates = details.candidates?.map((candidate) => ({
    ...candidate,
    ...region.toFile(candidate),
    code: codeOf(region, candidate),
  }));
  const isPlaced = region.cell && reason !== 'not-found';
  return new Refusal(reason, isPlaced ? say`In cell ${region.cell.number}: ${problem}` : problem, {
    ...details,
    candidates,
  });
}
