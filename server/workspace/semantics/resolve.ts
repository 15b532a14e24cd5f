// Makes uses certain. It asks a language server, and checks the answer against every identifier of the name, so
// that a partial answer is never taken for a whole one.
import { findSymbols } from '../../operations/code/symbol.ts';
import { locateAll } from '../../operations/locate.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Step } from '../../operations/target.ts';
import type { Meaning, Resolution } from '../../operations/uses/resolution.ts';
import { usesTarget } from '../../operations/uses/target.ts';
import { ServerFailure } from '../../servers/connection.ts';
import type { Place, ServerEdit } from '../../servers/language-server.ts';
import { pathOf, type Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import { readSource } from '../../syntax/tokens.ts';
import { declarationNamedAt, occurrencesOf, type Identifier } from '../../syntax/uses/identifiers.ts';
import { identifierOf } from '../../syntax/uses/name.ts';
import { yielding } from '../../syntax/yielding.ts';
import { contains, type Span } from '../../text/lines.ts';
import type { Client, FileRef } from '../access.ts';
import { runRegex } from '../documents/regex-runner.ts';
import { withTimeout, type Job } from '../jobs.ts';
import { filesBelow } from '../search/globs.ts';
import { scan } from '../search/scan.ts';
import { isUnchecked, orUnchecked, UNTRUSTED } from '../servers/pool.ts';
import { DEFAULT_WAIT_MS, type ServerParts } from './parts.ts';
import type { Session } from '../servers/session.ts';

/** With the name in more files than this, the server is not asked. */
const MAX_FILES = 1000;

/** A file that holds the name. */
interface Holder {
  readonly place: FileRef;
  readonly source: Source;
  readonly identifiers: readonly Identifier[];
  readonly meanings: Map<number, Meaning>;
}

interface Start {
  readonly holder: Holder;
  readonly identifier: Identifier;
  readonly declaration: Declaration | undefined;
}

interface Question {
  readonly client: Client;
  readonly name: string;
  readonly start: Start;
  readonly holders: ReadonlyMap<string, Holder>;
  readonly newName: string | undefined;
}

const doubting = (doubt: string): Resolution => ({ files: new Map(), doubt });
const withoutServer = (doubt: string): Resolution => ({ ...doubting(doubt), isUsual: true });

/**
 * A step of `uses` with what a server says of them. Any other stays as it is.
 * `anchor` is a target in `step.declaredIn` that picks the declaration, where its name is not enough.
 */
export async function withResolution<S extends Step>(
  parts: ServerParts,
  client: Client,
  step: S,
  job: Job,
  anchor?: Step,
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
  anchor?: Step,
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
  const start = await startOf(client, [...holders.values()], step, anchor);
  if (typeof start === 'string') return doubting(start);
  const server = await parts.servers.serverFor(start.holder.place.real);
  if (isUnchecked(server)) return (server.cause === 'failed' ? doubting : withoutServer)(server.why);
  const name = identifierOf(start.holder.source, step.uses!);
  const question = { client, name, start, holders, newName: step.rename };
  const answer = await withTimeout(
    DEFAULT_WAIT_MS,
    orUnchecked(server.use((session) => ask(session, question))),
  );
  if (!answer) return doubting(`${server.row.id} is not ready yet.`);
  return isUnchecked(answer) ? doubting(answer.why) : answer;
}

/** The declaration to ask about, or why there is no single one. */
async function startOf(
  client: Client,
  holders: readonly Holder[],
  step: Step,
  anchor?: Step,
): Promise<Start | string> {
  const named = step.declaredIn === undefined ? undefined : client.resolve({ path: step.declaredIn });
  const inReach = holders.filter(
    ({ place }) => !named || (!(named instanceof Refusal) && named.real === place.real),
  );
  const outlined: Start[] = [];
  const locals: Start[] = [];
  for (const holder of inReach.filter(({ identifiers }) => identifiers.length > 0)) {
    const { source } = holder;
    const picked = anchor?.symbol === undefined ? undefined : await locateAll(source, anchor, { runRegex });
    await yielding(() => {
      const spans: readonly Span[] = Array.isArray(picked) ? picked : findSymbols(source, step.uses!);
      const declared = holder.identifiers
        .filter(({ role }) => role === 'declaration')
        .map((identifier) => ({ holder, identifier, declaration: declarationNamedAt(source, identifier) }));
      const firstIn = (span: Span): Start[] =>
        declared
          .filter(({ identifier, declaration }) => declaration && contains(span, identifier))
          .slice(0, 1);
      outlined.push(...spans.flatMap(firstIn));
      if (identifierOf(source, step.uses!) === step.uses) locals.push(...declared);
    });
  }
  const starts = outlined.length > 0 ? outlined : locals;
  // Overloads are one symbol.
  const symbols = new Set(
    starts.map(
      ({ holder, identifier, declaration }) =>
        `${holder.place.real} ${declaration ? pathOf(declaration) : identifier.from}`,
    ),
  );
  if (symbols.size === 1) return starts[0]!;
  if (symbols.size === 0) return 'No file here declares the symbol, so no language server was asked.';
  return `${symbols.size} declarations have that name, so no language server was asked. Name its type or its file.`;
}

async function ask(session: Session, question: Question): Promise<Resolution | Refusal> {
  const { client, start, holders, newName } = question;
  const { server, row } = session;
  const served = [...holders.values()].filter(
    ({ place, identifiers }) => identifiers.length > 0 && session.serves(place.real),
  );
  for (const { place, source } of served) {
    if ((await session.open(place.real))?.source.text !== source.text)
      throw new ServerFailure(`${place.path} changed while ${row.id} was being asked.`);
  }
  const { real } = start.holder.place;
  const position = start.holder.source.lines.positionAt(start.identifier.from);
  const mayRead = (file: string): boolean => client.mayRead(file);
  const references = (): Promise<Place[]> =>
    session.askOpened(() => server.references(real, position), mayRead);
  if (newName === undefined) markUses(session, question, await references());
  else {
    const edits = await session.askOpened(() => server.rename(real, position, newName), mayRead);
    const unreachable = refuseUnreachable(session, question, edits);
    if (unreachable) return unreachable;
    // A server keeps a re-export's old name with `store as save`. A rename goes on through it.
    if (markRenames(session, question, edits)) markUses(session, question, await references());
  }
  if (!start.holder.meanings.get(start.identifier.from)?.isUse)
    throw new ServerFailure(`${row.id} does not know the declaration in ${start.holder.place.path}.`);
  await markByDefinition(session, question, served);
  return resolutionOf(session, question);
}

/** The span of a server's place, if the name stands there in a file that the search found. */
function spanOf(
  session: Session,
  { holders, name }: Question,
  { real, range }: Place,
): [Holder, Span] | undefined {
  const holder = holders.get(real);
  if (!holder || session.server.textOf(real) !== holder.source.text) return undefined;
  const { lines, text } = holder.source;
  const span = { from: lines.offsetAt(range.start), to: lines.offsetAt(range.end) };
  return text.slice(span.from, span.to) === name ? [holder, span] : undefined;
}

function markUses(session: Session, question: Question, places: readonly Place[]): void {
  for (const place of places) {
    const found = spanOf(session, question, place);
    if (found && !found[0].meanings.has(found[1].from)) mark(...found);
  }
}

/** Gives whether the server kept the old name for an import or an export. */
function markRenames(session: Session, question: Question, edits: readonly ServerEdit[]): boolean {
  let keepsAlias = false;
  for (const edit of edits) {
    const found = spanOf(session, question, edit);
    if (!found) throw new ServerFailure(`${session.row.id} would change more than the name.`);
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
  session: Session,
  { client, holders }: Question,
  edits: readonly ServerEdit[],
): Refusal | undefined {
  const other = edits.find(({ real }) => !holders.has(real));
  if (!other) return undefined;
  if (client.mayRead(other.real))
    throw new ServerFailure(
      `${session.row.id} would also change ${client.placeOf(other.real).path}, which searches leave out.`,
    );
  return new Refusal('outside-root', 'The rename would also change a file that this client may not reach.');
}

/** Each identifier that the server left out is a namesake only if it leads to another declaration. */
async function markByDefinition(
  session: Session,
  question: Question,
  served: readonly Holder[],
): Promise<void> {
  const useAt = (place: Place): Identifier | undefined => {
    const [holder, span] = spanOf(session, question, place) ?? [];
    if (!holder?.meanings.get(span!.from)?.isUse) return undefined;
    return holder.identifiers.find(({ from }) => from === span!.from);
  };
  const verdicts: [Holder, Identifier, boolean][] = [];
  for (const holder of served) {
    for (const identifier of holder.identifiers.filter(({ from }) => !holder.meanings.has(from))) {
      const isUse = await meansOurs(session, question, holder, identifier, useAt);
      if (isUse !== undefined) verdicts.push([holder, identifier, isUse]);
    }
  }
  for (const [holder, { from }, isUse] of verdicts) holder.meanings.set(from, { isUse });
}

async function meansOurs(
  { server, row }: Session,
  { start }: Question,
  { place, source }: Holder,
  identifier: Identifier,
  useAt: (place: Place) => Identifier | undefined,
): Promise<boolean | undefined> {
  if (!row.followsOverrides && (await yielding(() => mayOverride(start, source, identifier))))
    return undefined;
  const definitions = await server
    .definitions(place.real, source.lines.positionAt(identifier.from))
    .catch((error: unknown) => {
      // A server that still runs answers with an error for a file that it does not cover.
      if (server.connection.failure) throw error;
      return undefined;
    });
  if (!definitions) return undefined;
  if (definitions.length === 0) return identifier.role === 'declaration' ? false : undefined;
  const ours = definitions.flatMap((definition) => useAt(definition) ?? []);
  // In `const {save} = cart`, the key is a use, and the variable that it declares is a namesake.
  if (ours.length === 0 || ours.some(({ shorthand }) => shorthand)) return false;
  return ours.length === definitions.length ? true : undefined;
}

/** Whether this declares a member that may override the symbol, or that the symbol may override. */
function mayOverride(start: Start, source: Source, identifier: Identifier): boolean {
  const owner = start.declaration?.parent;
  const rival = declarationNamedAt(source, identifier)?.parent;
  return !!owner && !!rival && (hasBases(start.holder.source, owner) || hasBases(source, rival));
}

function hasBases({ text, lines }: Source, { name, nameAt }: Declaration): boolean {
  return /^\W*[([<]|\w/.test(text.slice(nameAt + name.length, lines.end(lines.numberAt(nameAt))));
}

function resolutionOf({ row }: Session, { holders }: Question): Resolution {
  const all = [...holders.values()];
  const unsure = all.filter(({ identifiers, meanings }) =>
    identifiers.some(({ from }) => !meanings.has(from)),
  );
  return {
    files: new Map(all.map(({ source, meanings }) => [source.path, { text: source.text, meanings }])),
    doubt: unsure.length > 0 ? `${row.id} cannot tell what some of them mean.` : undefined,
  };
}
