// Opens the one document that a reading request names, with notes on where its text comes from.
import { aside, field, say, type Message } from '../../protocol/message.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Step } from '../../operations/target.ts';
import type { Client, FileRef } from '../access.ts';
import { binary, decodedFor, type Document } from '../document.ts';
import type { Parts } from '../parts.ts';
import { missingFile } from '../refusals/elsewhere.ts';

export type OpenParts = Pick<Parts, 'buffers' | 'documents' | 'shown'>;

interface Opened {
  readonly place: FileRef;
  readonly document: Document;
  readonly notes: Message[];
}

export async function openDocument(
  { buffers, documents, shown }: OpenParts,
  client: Client,
  params: Step,
): Promise<Opened | Refusal> {
  const place = client.resolve(params);
  if (place instanceof Refusal) return place;
  const silent = await buffers.flush([place.real], false);
  const state = await documents.load(place.real);
  if (state instanceof Refusal) return state.with({ path: place.path });
  if (!state.document) return missingFile(client, place);
  const document = decodedFor(state.document, params);
  if (document instanceof Refusal) return document;
  if (document.content.binary) return binary.with({ path: place.path });
  await shown.showInTurns(place.real, document);
  const notes = [
    ...silent.map(({ editor }) => `${editor.name} is not answering, so its latest typing may be missing.`),
    ...(state.unsaved ? [state.conflict ?? `This is the unsaved text in ${state.unsaved.editor.name}.`] : []),
    ...(document.content.conventions.guessed
      ? [
          say`Read as ${document.content.conventions.codec.name}, a guess${aside(say`; ${field('encoding')} overrides it`)}.`,
        ]
      : []),
  ];
  return { place, document, notes };
}
