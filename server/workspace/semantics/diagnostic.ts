// A server's diagnostic as answers give it: in one line.
import { clip } from '../../operations/listing.ts';
import type { Diagnostic } from '../../protocol/results.ts';
import type { ServerDiagnostic } from '../../servers/language-server.ts';

/** How many an answer lists, unless it is asked for more. */
export const MAX_DIAGNOSTICS = 100;
const MESSAGE_WIDTH = 300;

export function diagnosticOf(path: string, { range: { start, end }, message }: ServerDiagnostic): Diagnostic {
  const endsAbove = end.character === 0 && end.line > start.line;
  return {
    path,
    lines: [start.line + 1, endsAbove ? end.line : end.line + 1],
    message: clip(message.trim().replace(/\s+/g, ' '), MESSAGE_WIDTH),
  };
}
