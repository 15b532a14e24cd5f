import { printParseErrorCode, visit } from 'jsonc-parser';
import type { Span } from '../../text/lines.ts';
import type { Problem } from '../items.ts';
import { addNode, exactNumber, kindOfScalar } from './node.ts';
import type { DataNode, Kind, Parsed, Scalar } from './node.ts';

/** Reads JSON with comments and trailing commas, and lists those as `extras`. */
export function parseJson(text: string): Parsed {
  const { roots, problems, extras } = readValue(text, 0);
  if (roots.length === 0) roots.push(addNode(undefined, 'object', 'block', text.length, text.length));
  return { roots, problems, extras, fault: problems[0] };
}

/** Reads JSON Lines as a list with an item for each line that is not blank. */
export function parseJsonLines(text: string): Parsed {
  const root = addNode(undefined, 'array', 'lines', 0, text.trimEnd().length);
  const problems: Problem[] = [];
  for (const line of text.matchAll(/[^\n]+/g)) {
    const record = readValue(line[0], line.index, root);
    const problem = record.problems[0] ?? record.extras[0];
    if (problem) problems.push(problem);
  }
  return { roots: [root], problems, fault: problems[0] };
}

/** `text` stands at `offset` in its file, and its value becomes the last child of `parent`. */
function readValue(
  text: string,
  offset: number,
  parent?: DataNode,
): { roots: DataNode[]; problems: Problem[]; extras: Problem[] } {
  const spanAt = (from: number, length: number): Span => ({
    from: offset + from,
    to: offset + from + length,
  });
  const roots: DataNode[] = [];
  const problems: Problem[] = [];
  const extras: Problem[] = [];
  let open = parent;
  let name: { key: string; from: number; to: number } | undefined;
  let comma: number | undefined;

  const add = (kind: Kind, from: number, to: number): DataNode => {
    const node = addNode(
      open,
      kind,
      kind === 'object' || kind === 'array' ? 'flow' : 'plain',
      offset + from,
      offset + to,
    );
    if (!open) roots.push(node);
    if (name) {
      node.key = name.key;
      node.start = name.from;
      node.names = [name];
    }
    name = comma = undefined;
    return node;
  };
  const close = (from: number, length: number): void => {
    if (comma !== undefined)
      extras.push({ ...spanAt(comma, 1), message: 'Strict JSON allows no trailing comma' });
    open!.to = offset + from + length;
    open = open!.parent;
    name = comma = undefined;
  };
  visit(
    text,
    {
      onObjectBegin: (from) => void (open = add('object', from, from)),
      onArrayBegin: (from) => void (open = add('array', from, from)),
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty: (key, from, length) => void (name = { key, ...spanAt(from, length) }),
      onLiteralValue: (value: Scalar, from, length) => {
        add(kindOfScalar(value), from, from + length).value =
          typeof value === 'number' ? exactNumber(value, text.slice(from, from + length)) : value;
      },
      onSeparator: (character, from) => void (comma = character === ',' ? from : undefined),
      onComment: (from, length) =>
        void extras.push({ ...spanAt(from, length), message: 'Strict JSON allows no comment' }),
      onError: (code, from, length) =>
        void problems.push({ ...spanAt(from, length), message: inWords(printParseErrorCode(code)) }),
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return { roots, problems, extras };
}

function inWords(code: string): string {
  return code.replace(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}
