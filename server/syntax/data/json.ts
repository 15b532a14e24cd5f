import { printParseErrorCode, visit } from 'jsonc-parser';
import type { Problem } from '../items.ts';
import { addNode, exactNumber, kindOfScalar } from './node.ts';
import type { DataNode, Kind, Parsed, Scalar } from './node.ts';

/** Reads JSON with comments and trailing commas, and lists those as `extras`. */
export function parseJson(text: string): Parsed {
  const roots: DataNode[] = [];
  const problems: Problem[] = [];
  const extras: Problem[] = [];
  let open: DataNode | undefined;
  let name: { key: string; from: number; to: number } | undefined;
  let comma: number | undefined;

  const add = (kind: Kind, from: number, to: number): DataNode => {
    const node = addNode(open, kind, kind === 'object' || kind === 'array' ? 'flow' : 'plain', from, to);
    if (!open) roots.push(node);
    if (name) {
      node.key = name.key;
      node.start = name.from;
      node.names = [name];
    }
    name = comma = undefined;
    return node;
  };
  const close = (offset: number, length: number): void => {
    if (comma !== undefined)
      extras.push({ from: comma, to: comma + 1, message: 'Strict JSON allows no trailing comma' });
    open!.to = offset + length;
    open = open!.parent;
    name = comma = undefined;
  };
  visit(
    text,
    {
      onObjectBegin: (offset) => void (open = add('object', offset, offset)),
      onArrayBegin: (offset) => void (open = add('array', offset, offset)),
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty: (key, from, length) => void (name = { key, from, to: from + length }),
      onLiteralValue: (value: Scalar, from, length) => {
        add(kindOfScalar(value), from, from + length).value =
          typeof value === 'number' ? exactNumber(value, text.slice(from, from + length)) : value;
      },
      onSeparator: (character, offset) => void (comma = character === ',' ? offset : undefined),
      onComment: (from, length) =>
        void extras.push({ from, to: from + length, message: 'Strict JSON allows no comment' }),
      onError: (code, from, length) =>
        void problems.push({ from, to: from + length, message: inWords(printParseErrorCode(code)) }),
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  if (roots.length === 0) roots.push(addNode(undefined, 'object', 'block', text.length, text.length));
  return { roots, problems, extras, fault: problems[0] };
}

function inWords(code: string): string {
  return code.replace(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
}
