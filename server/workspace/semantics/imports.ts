// `moveTo` with `imports`: a language server's edits of the imports, as steps like any others.
import { statOf } from '../../disk/files.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Step } from '../../operations/target.ts';
import { field, say } from '../../protocol/message.ts';
import type { ServerEdit } from '../../servers/language-server.ts';
import { addTo } from '../../text/lists.ts';
import type { Client, FileRef } from '../access.ts';
import { withTimeout } from '../jobs.ts';
import type { ManagedServer } from '../servers/managed.ts';
import { isUnchecked, orUnchecked } from '../servers/pool.ts';
import { DEFAULT_WAIT_MS, type ServerParts } from './parts.ts';
import type { Turn } from '../servers/turn.ts';
import { composedSpecifier } from './specifiers.ts';

export interface Move {
  readonly from: FileRef;
  readonly to: FileRef;
}

export interface ImportStep {
  readonly place: FileRef;
  readonly step: Step;
}

/** All the moves of a transaction are asked about together, since one moved file may import another. */
export async function importSteps(
  { servers }: ServerParts,
  client: Client,
  moves: readonly Move[],
): Promise<ImportStep[] | Refusal> {
  const byServer = new Map<ManagedServer, Move[]>();
  // The move of a folder is refused later, for that reason.
  for (const move of moves.filter(({ from }) => !statOf(from.real)?.isDirectory())) {
    const server = await servers.serverFor(move.from.real);
    if (isUnchecked(server)) return cannot(server.why);
    addTo(byServer, server, move);
  }
  const steps: ImportStep[] = [];
  for (const [server, own] of byServer) {
    const answer = await withTimeout(
      DEFAULT_WAIT_MS,
      orUnchecked(server.use((turn) => ask(turn, client, own))),
    );
    if (!answer) return cannot(`${server.row.id} is not ready yet.`);
    if (answer instanceof Refusal) return answer;
    if (isUnchecked(answer)) return cannot(answer.why);
    steps.push(...answer);
  }
  return steps;
}

function cannot(why: string): Refusal {
  return new Refusal('ambiguous', `The imports cannot be found for certain. ${why}`, {
    advice: say`Leave out ${field('imports')} to move the file alone. The answer then says where it is still used.`,
  });
}

async function ask(turn: Turn, client: Client, moves: readonly Move[]): Promise<ImportStep[] | Refusal> {
  for (const { from } of moves) await turn.open(from.real);
  const reals = moves.map(({ from, to }) => ({ from: from.real, to: to.real }));
  const edits = await turn.askOpened(
    () => turn.server.importsAfter(reals),
    (real) => client.mayRead(real),
  );
  if (edits.some(({ real }) => !client.mayRead(real)))
    return new Refusal('outside-root', 'The file is imported by one that this client may not reach.');
  return composed(turn, edits, reals).map(({ real, range, newText }) => {
    const place = client.placeOf(real);
    return {
      place,
      step: { path: place.path, range, newText, version: turn.documentOf(real).content.version },
    };
  });
}

/** One edit for each specifier. Rewrites that cannot be composed stay, and are refused as an overlap. */
function composed(
  turn: Turn,
  edits: readonly ServerEdit[],
  moves: readonly { from: string; to: string }[],
): ServerEdit[] {
  const byPlace = new Map<string, ServerEdit[]>();
  for (const edit of edits) addTo(byPlace, JSON.stringify([edit.real, edit.range]), edit);
  return [...byPlace.values()].flatMap((same) => {
    const first = same[0]!;
    const importer = moves.find(({ from }) => from === first.real);
    if (same.length === 1 || !importer) return same;
    const { start, end } = first.range;
    const line = turn.documentOf(first.real).source.text.split(/\r\n?|\n/)[start.line] ?? '';
    const rewrites = same.map(({ newText }) => newText);
    const newText = composedSpecifier(importer, line.slice(start.character, end.character), rewrites);
    return newText === undefined ? same : [{ ...first, newText }];
  });
}
