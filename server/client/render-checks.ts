// What language servers have found, as text: a line for each error.
import type {
  CheckState,
  Diagnostic,
  DiagnosticsResult,
  ServerStatus,
  Typecheck,
} from '../protocol/results.ts';

export function renderTypecheck(result: Typecheck, limit = Infinity): string {
  const { state, added, fixed } = result;
  const errors = added.length === 1 ? '1 new error' : `${added.length || 'no'} new errors`;
  const summary = `Type check: ${errors}${fixed > 0 ? `, ${fixed} fixed` : ''}${added.length > 0 ? ':' : '.'}`;
  const hasSummary = state === 'checked' || added.length > 0;
  return [
    ...(hasSummary ? [summary] : []),
    ...added.slice(0, limit).map(diagnosticLine),
    ...(added.length > limit ? [`[${added.length - limit} more]`] : []),
    ...stateLines(result),
  ].join('\n');
}

export function renderDiagnostics(result: DiagnosticsResult): string {
  const { state, diagnostics, omitted } = result;
  const lines = diagnostics.map((each) =>
    diagnosticLine(each.severity === 'error' ? each : { ...each, message: `warning: ${each.message}` }),
  );
  const isClean = state === 'checked' && lines.length === 0;
  return [
    ...(isClean ? ['No errors.'] : lines),
    ...stateLines(result),
    ...(omitted ? [`Left out: ${omitted}`] : []),
  ].join('\n');
}

export function renderServer({ id, state, memory, why }: ServerStatus): string {
  return `${id} ${state}${memory ? `, ${Math.round(memory / 2 ** 20)} MB` : ''}${why ? `: ${why}` : ''}`;
}

function diagnosticLine({ path, lines, message }: Diagnostic): string {
  return `${path}:${lines[0]}: ${message}`;
}

function stateLines({ state, why, notes = [] }: CheckState): string[] {
  const said = {
    checked: [],
    pending: ['Type check pending: the language server is still at work.'],
    unchecked: [`Types unchecked: ${why}`],
  };
  return [...said[state], ...notes.map((note) => `Note: ${note}`)];
}
