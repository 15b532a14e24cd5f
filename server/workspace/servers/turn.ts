// One request's turn with a language server. The server has the true text of every file when a turn starts and
// when it ends, so planned text is seen by no other turn.
import { Refusal } from '../../operations/refusal.ts';
import { ServerFailure } from '../../servers/connection.ts';
import type { LanguageServer, Place } from '../../servers/language-server.ts';
import { languageIdOf, type ServerRow } from '../../servers/rows.ts';
import type { Document } from '../document.ts';
import type { Documents } from '../documents/store.ts';

export class Turn {
  /** The true documents of the files that this turn has opened, as they were at that moment. */
  private readonly opened = new Map<string, Document | undefined>();
  private readonly planned = new Set<string>();

  constructor(
    readonly server: LanguageServer,
    private readonly documents: Pick<Documents, 'load'>,
    /** It is equal for two turns between which no file of the server's has changed. */
    readonly generation: number,
  ) {}

  get row(): ServerRow {
    return this.server.connection.row;
  }

  serves(real: string): boolean {
    return languageIdOf(this.row, real) !== undefined;
  }

  /** Gives the server a file's true text, so that its positions there are stet's. Undefined if it has no text. */
  async open(real: string): Promise<Document | undefined> {
    if (!this.opened.has(real)) this.opened.set(real, await trueDocument(this.documents, real));
    const document = this.opened.get(real);
    if (document) this.server.show(real, document.source.text);
    else this.server.close(real);
    return document;
  }

  /** Shows the server a text that the file does not have, until the turn ends. */
  pretend(real: string, text: string): void {
    this.planned.add(real);
    this.server.show(real, text);
  }

  /**
   * Asks until every file of the answer is open. In a file that the server read by itself, a BOM, an encoding or a
   * late write could put its positions elsewhere.
   */
  async askOpened<P extends Place>(
    ask: () => Promise<P[]>,
    mayRead: (real: string) => boolean,
  ): Promise<P[]> {
    for (;;) {
      const places = await ask();
      const unopened = new Set(places.map(({ real }) => real).filter((real) => !this.opened.has(real)));
      const wanted = [...unopened].filter((real) => this.serves(real) && mayRead(real));
      if (wanted.length === 0) return places;
      for (const real of wanted) await this.open(real);
    }
  }

  /** The document that a place of the server's refers to. */
  documentOf(real: string): Document {
    const document = this.opened.get(real);
    if (!document) throw new ServerFailure(`${this.row.id} named a file that stet cannot read as its text.`);
    return document;
  }

  async end(): Promise<void> {
    for (const real of this.planned) {
      this.opened.delete(real);
      await this.open(real);
    }
  }
}

export async function trueDocument(
  documents: Pick<Documents, 'load'>,
  real: string,
): Promise<Document | undefined> {
  const state = await documents.load(real, 'scan');
  return state instanceof Refusal || state.document?.content.binary ? undefined : state.document;
}
