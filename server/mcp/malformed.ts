// The SDK drops a line that is no JSON-RPC message, and its sender would wait for ever. JSON-RPC asks for an error.
import { Transform, type Writable } from 'node:stream';
import { deserializeMessage } from '@modelcontextprotocol/server';

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;

/** Passes its input on unchanged, and answers each malformed line of up to `most` bytes on `output`. */
export function answeringMalformed(output: Writable, most: number): Transform {
  let pieces: Buffer[] = [];
  let size = 0;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      let from = 0;
      for (let end; (end = chunk.indexOf(10, from)) >= 0; from = end + 1) {
        const answer =
          size <= most && errorFor(Buffer.concat([...pieces, chunk.subarray(from, end)]).toString());
        if (answer) output.write(`${JSON.stringify({ jsonrpc: '2.0', ...answer })}\n`);
        pieces = [];
        size = 0;
      }
      size += chunk.length - from;
      if (size <= most) pieces.push(chunk.subarray(from));
      done(null, chunk);
    },
  });
}

function errorFor(line: string): { id: unknown; error: { code: number; message: string } } | undefined {
  try {
    if (line.trim()) deserializeMessage(line);
    return undefined;
  } catch (error) {
    if (error instanceof SyntaxError)
      return { id: null, error: { code: PARSE_ERROR, message: `The line is not JSON: ${error.message}` } };
    const sent: object = Object(JSON.parse(line)) as object;
    // An answer to a malformed answer could go back and forth for ever.
    if ('result' in sent || 'error' in sent) return undefined;
    const id = 'id' in sent && ['string', 'number'].includes(typeof sent.id) ? sent.id : null;
    return {
      id,
      error: { code: INVALID_REQUEST, message: 'The line is no JSON-RPC request or notification.' },
    };
  }
}
