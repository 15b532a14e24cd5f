// Tool calls written as XML tags, for models that escape JSON badly. This is no XML parser: what stands
// between a field's tags is taken raw, with no entities and no CDATA.
import { protocolName } from './fields.ts';
import { toolDefinitions } from '../definitions.ts';

/** A whole call, or with `error` one that is cut off or malformed, and so has no input to run. */
export type XmlCall =
  | { name: string; input: Record<string, string>; error?: undefined }
  | { name: string; error: string; input?: undefined };

const TAG = /(<[^<>\n]{1,200}>)/;
const EMPTY_TAG = /^<([\w-]+)\s*\/>$/;
const UNFINISHED_TAG = /<[^<>\n]{0,200}$/;
/** Fields that hold a whole file or patch, whose last line keeps its ending. */
const WHOLE_TEXTS = ['create', 'content', 'patch', 'input'];
const NAMES = ['path', 'glob', 'command', 'symbol', 'section', 'table', 'version', 'at', 'accept', 'moveTo'];

interface Opening {
  readonly name: string;
  readonly closer: string;
}

/** `<edit>`, or with a keyword `<invoke name="edit">` and `<function=edit>`. */
function openingOf(token: string, keywords: readonly string[]): Opening | undefined {
  const [, word, quoted, bare] = /^<([\w-]+)(?:\s+name=["']([\w.-]+)["']|=([\w.-]+))?\s*>$/.exec(token) ?? [];
  const name = quoted ?? bare;
  if (!word || (name !== undefined && !keywords.includes(word))) return undefined;
  return { name: name ?? word, closer: `</${word}>` };
}

const fieldOpening = (token: string): Opening | undefined => openingOf(token, ['parameter']);

/** The line breaks that only set a block of text off from its tags are no part of it. */
function valueOf(name: string, raw: string): string {
  if (NAMES.includes(protocolName(name))) return raw.trim();
  const block = /^\r?\n/.exec(raw);
  if (!block) return raw;
  const text = raw.slice(block[0].length);
  return WHOLE_TEXTS.includes(protocolName(name)) ? text : text.replace(/\r?\n$/, '');
}

/** One call, from its opening tag on. */
class OpenCall {
  private readonly fields: [string, string][] = [];
  private field: (Opening & { text: string }) | undefined;
  /** The field's closing tag and the space after it, until what follows shows whether it is only text. */
  private held: string | undefined;
  /** Calls that are quoted inside the field's text and still open. */
  private quoted = 0;
  private afterOpener = false;

  constructor(
    private readonly opener: string,
    readonly opening: Opening,
  ) {}

  /** Gives the call once it closes, or `prose` if its opening tag was only mentioned. */
  take(token: string): XmlCall | 'prose' | undefined {
    const blank = token.trim() === '';
    if (this.field && this.held === undefined) return void this.addText(token);
    if (blank) return void (this.held &&= this.held + token);
    const empty = EMPTY_TAG.exec(token)?.[1];
    if (empty) return this.take(`<${empty}>`) ?? this.take(`</${empty}>`);
    const next = fieldOpening(token);
    if (!next && token !== this.opening.closer) {
      if (!this.field) return 'prose';
      this.field.text += this.held;
      this.held = undefined;
      return void this.addText(token);
    }
    if (this.field) this.fields.push([this.field.name, valueOf(this.field.name, this.field.text)]);
    this.field = next && { ...next, text: '' };
    this.held = undefined;
    return next ? undefined : this.closed();
  }

  cutOff(): XmlCall {
    const missing = this.field && this.held === undefined ? this.field : this.opening;
    const what = missing === this.opening ? 'it' : `"${missing.name}"`;
    return failed(
      this.opening,
      `is cut off or malformed: ${what} has no closing ${missing.closer} in its place`,
    );
  }

  private addText(token: string): void {
    if (this.afterOpener && fieldOpening(token)) this.quoted++;
    if (token.trim() !== '') this.afterOpener = token === this.opener;
    if (token === this.field!.closer && this.quoted === 0) this.held = token;
    else this.field!.text += token;
    if (token === this.opening.closer && this.quoted > 0) this.quoted--;
  }

  private closed(): XmlCall {
    const input = Object.fromEntries(this.fields);
    const twice = this.fields.find(([name, value]) => input[name] !== value);
    return twice ? failed(this.opening, `gives "${twice[0]}" twice`) : { name: this.opening.name, input };
  }
}

function failed({ name }: Opening, problem: string): XmlCall {
  const example = '<edit><path>a.ts</path><oldText>x = 1</oldText><newText>x = 2</newText></edit>';
  return { name, error: `The ${name} call ${problem}. Nothing was done.\nA right call: ${example}` };
}

/** Finds the calls in a model's output, however that is cut into chunks. */
export class XmlCallParser {
  private tail = '';
  private call: OpenCall | undefined;
  /** The last opening tag that no field followed. */
  private mentioned: Opening | undefined;
  /** What ends the reasoning that the output opened with. Calls drafted there are not made. */
  private thoughtCloser: string | undefined;
  private started = false;

  /** `names` are the tools whose plain tags open a call. */
  constructor(private readonly names: readonly string[] = toolDefinitions.map(({ name }) => name)) {}

  /** Gives the calls that this chunk closes. */
  push(chunk: string): XmlCall[] {
    const text = this.tail + chunk;
    this.tail = UNFINISHED_TAG.exec(text.slice(-201))?.[0] ?? '';
    return text
      .slice(0, text.length - this.tail.length)
      .split(TAG)
      .flatMap((token) => this.take(token) ?? []);
  }

  /** Gives an error for a call that is still open, and makes the parser ready for the next output. */
  end(): XmlCall[] {
    const open = this.call?.cutOff();
    this.tail = '';
    this.started = false;
    this.call = this.mentioned = this.thoughtCloser = undefined;
    return open ? [open] : [];
  }

  private take(token: string): XmlCall | undefined {
    if (!this.call) return this.takeProse(token);
    const outcome = this.call.take(token);
    if (outcome === undefined) return undefined;
    this.mentioned = outcome === 'prose' ? this.call.opening : undefined;
    this.call = undefined;
    return outcome === 'prose' ? this.takeProse(token) : outcome;
  }

  private takeProse(token: string): XmlCall | undefined {
    if (!this.started && /^<think(ing)?>$/.test(token)) this.thoughtCloser = token.replace('<', '</');
    this.started ||= token.trim() !== '';
    if (token === this.thoughtCloser) this.thoughtCloser = undefined;
    if (this.thoughtCloser) return undefined;
    const { mentioned } = this;
    if (token === mentioned?.closer) {
      this.mentioned = undefined;
      return failed(mentioned, 'has an attribute, or text outside the tags of its fields');
    }
    const name = /^<([\w-]+)[\s/]/.exec(token)?.[1];
    if (name && this.names.includes(name)) {
      if (EMPTY_TAG.test(token)) return { name, input: {} };
      this.mentioned = { name, closer: `</${name}>` };
    }
    const opening = openingOf(token, ['invoke', 'function']);
    if (opening && (opening.closer !== `</${opening.name}>` || this.names.includes(opening.name)))
      this.call = new OpenCall(token, opening);
    return undefined;
  }
}

/** Yields each call of a stream as it closes. Chunks of bytes are read as UTF-8. */
export async function* parseXmlCalls(
  stream: AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>,
  names?: readonly string[],
): AsyncGenerator<XmlCall, void> {
  const parser = new XmlCallParser(names);
  const decoder = new TextDecoder();
  for await (const chunk of stream)
    yield* parser.push(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }));
  yield* parser.end();
}
