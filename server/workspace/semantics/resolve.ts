// Makes uses certain. It asks a language server, and checks the answer against every identifier of the name, so
// that a partial answer is never taken for a whole one.
import { Refusal } from '../../operations/refusal.ts';
import type { Step } from '../../operations/target.ts';
import type { Meaning, Resolution } from '../../operations/uses/resolution.ts';
import { usesTarget } from '../../operations/uses/target.ts';
import type { Message } from '../../protocol/message.ts';
import { ErrorAnswer, ServerFailure } from '../../servers/connection.ts';
import type { Place, ServerEdit } from '../../servers/language-server.ts';
import { readSource } from '../../syntax/tokens.ts';
import { occurrencesOf } from '../../syntax/uses/identifiers.ts';
import { identifierOf } from '../../syntax/uses/name.ts';
import { yielding } from '../../syntax/yielding.ts';
import type { Span } from '../../text/lines.ts';
import type { Client } from '../access.ts';
import { withTimeout, type Job } from '../jobs.ts';
import { filesBelow } from '../search/globs.ts';
import { scan } from '../search/scan.ts';
import { isUnchecked, orUnchecked, UNTRUSTED } from '../servers/pool.ts';
import type { Turn } from '../servers/turn.ts';
import { memberTaking } from './hidden-member.ts';
import { markByDefinition } from './namesakes.ts';
import { DEFAULT_WAIT_MS, type ServerParts } from './parts.ts';
import { spanOf, type Holder, type Question } from './question.ts';
import { startOf, type Anchor } from './start.ts';

/** With the name in more files than this, the server is not asked. */
const MAX_FILES = 1000;

const doubting = (doubt: Message): Resolution => ({ files: new Map(), doubt });
const withoutServer = (doubt: string): Resolution => ({ ...doubting(doubt), isUsual: true });

/**
 * A step of `uses` with what a server says of them. Any other stays as it is.
 * `anchor` picks the declaration, where its name is not enough.
 */
export async function withResolution<S extends Step>(
  parts: ServerParts,
  client: Client,
  step: S,
  job: Job,
  anchor?: Anchor,
): Promise<S | Refusal> {
  if (step.uses === undefined || usesTarget.requires!(step).includes('')) return step;
  const resolution = await resolveUses(parts, client, step, job, anchor);
  return resolution instanceof Refusal ? resolution : { ...step, resolution };
}

async function resolveUses(
  parts: ServerParts,
  client: Client,
  step: Step,
  job: Job,
  anchor?: Anchor,
): Promise<Resolution | Refusal> {
  if (!parts.servers.isTrusted) return withoutServer(UNTRUSTED.why);
  const holders = new Map<string, Holder>();
  const words = usesTarget.requires!(step);
  for await (const { place, document } of scan(parts, client, filesBelow(parts.root), job, { words })) {
    const { source } = document;
    const { identifiers } = await yielding(() => occurrencesOf(source, identifierOf(source, step.uses!)));
    holders.set(place.real, { place, source, identifiers, meanings: new Map() });
    if (holders.size > MAX_FILES)
      return doubting(`The name is in over ${MAX_FILES} files, too many to ask about.`);
  }
  const starts = await startOf(client, [...holders.values()], step, anchor);
  if (!Array.isArray(starts)) return doubting(starts.doubt);
  const start = starts[0]!;
  const server = await parts.servers.serverFor(start.holder.place.real);
  if (isUnchecked(server)) return (server.cause === 'failed' ? doubting : withoutServer)(server.why);
  const name = identifierOf(start.holder.source, step.uses!);
  const question = { client, name, start, starts, holders, newName: step.rename };
  const answer = await withTimeout(DEFAULT_WAIT_MS, orUnchecked(server.use((turn) => ask(turn, question))));
  if (!answer) return doubting(`${server.row.id} is not ready yet.`);
  return isUnchecked(answer) ? doubting(answer.why) : answer;
}

async function ask(turn: Turn, question: Question): Promise<Resolution | Refusal> {
  const { client, start, holders, newName } = question;
  const { server, row } = turn;
  const served = [...holders.values()].filter(
    ({ place, identifiers }) => identifiers.length > 0 && turn.serves(place.real),
  );
  for (const { place, source } of served) {
    if ((await turn.open(place.real))?.source.text !== source.text)
      throw new ServerFailure(`${place.path} changed while ${row.id} was being asked.`);
  }
  const { real } = start.holder.place;
  const position = start.holder.source.lines.positionAt(start.identifier.from);
  const mayRead = (file: string): boolean => client.mayRead(file);
  const references = (): Promise<Place[]> => turn.askOpened(() => server.references(real, position), mayRead);
  const edits =
    newName === undefined
      ? undefined
      : await turn.askOpened(() => server.rename(real, position, newName), mayRead).catch(asObjection);
  // Where the server will not rename, it may still know the uses, which a forced rename needs.
  const places = Array.isArray(edits) ? edits : await references();
  const unreachable = edits && refuseUnreachable(turn, question, places);
  if (unreachable) return unreachable;
  if (!Array.isArray(edits)) markUses(turn, question, places);
  // A server keeps a re-export's old name with `store as save`. A rename goes on through it.
  else if (markRenames(turn, question, edits)) markUses(turn, question, await references());
  if (!start.holder.meanings.get(start.identifier.from)?.isUse)
    throw new ServerFailure(`${row.id} does not know the declaration in ${start.holder.place.path}.`);
  await markByDefinition(turn, question, served);
  const objection = edits instanceof Refusal ? edits : await memberTaking(turn, question);
  return { ...resolutionOf(turn, question), objection };
}

/** A server that answers a rename with an error has mostly found that it would break or change the program. */
function asObjection(error: unknown): Refusal {
  if (!(error instanceof ErrorAnswer)) throw error;
  return new Refusal('type-error', `The language server refuses this rename. ${error.message}`, {
    forcible: true,
  });
}

function markUses(turn: Turn, question: Question, places: readonly Place[]): void {
  for (const place of places) {
    const found = spanOf(turn, question, place);
    if (found && !found[0].meanings.has(found[1].from)) mark(...found);
  }
}

/** Gives whether the server kept the old name for an import or an export. */
function markRenames(turn: Turn, question: Question, edits: readonly ServerEdit[]): boolean {
  let keepsAlias = false;
  for (const edit of edits) {
    const found = spanOf(turn, question, edit);
    if (!found) throw new ServerFailure(`${turn.row.id} would change more than the name.`);
    const [holder, span] = found;
    const isImport = holder.identifiers.some(({ from, role }) => from === span.from && role === 'import');
    const isAlias = edit.newText !== question.newName && (isImport || /\s\w+\s/.test(edit.newText));
    keepsAlias ||= isAlias;
    mark(holder, span, isAlias ? undefined : { ...span, insert: edit.newText });
  }
  return keepsAlias;
}

/** A server may name a comment that mentions the symbol. That is no use. */
function mark({ source, identifiers, meanings }: Holder, span: Span, renamed?: Meaning['renamed']): void {
  if (identifiers.some(({ from }) => from === span.from)) meanings.set(span.from, { isUse: true, renamed });
  else if (readSource(source).at(span.from)?.kind === 'string')
    meanings.set(span.from, { isUse: true, renamed, endsAt: span.to });
}

function refuseUnreachable(
  turn: Turn,
  { client, holders }: Question,
  places: readonly Place[],
): Refusal | undefined {
  const other = places.find(({ real }) => !holders.has(real));
  if (!other) return undefined;
  if (client.mayRead(other.real))
    throw new ServerFailure(
      `${turn.row.id} would also change ${client.placeOf(other.real).path}, which searches leave out.`,
    );
  return new Refusal('outside-root', 'The rename would also change a file that this client may not reach.');
}

function resolutionOf({ row }: Turn, { holders }: Question): Resolution {
  const all = [...holders.values()];
  const unsure = all.filter(({ identifiers, meanings }) =>
    identifiers.some(({ from }) => !meanings.has(from)),
  );
  return {
    files: new Map(all.map(({ source, meanings }) => [source.path, { text: source.text, meanings }])),
    doubt: unsure.length > 0 ? `${row.id} cannot tell what some of them mean.` : undefined,
  };
}
