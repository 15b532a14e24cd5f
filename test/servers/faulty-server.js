// A language server that finds an error on each line with "wrong", or misbehaves as its argument says.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createMessageConnection } from 'vscode-languageserver-protocol/node';

const [mode, log] = process.argv.slice(2);
const rpc = createMessageConnection(process.stdin, process.stdout);
const texts = new Map();
const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'ignore' });
appendFileSync(log, `${process.pid}\n${child.pid}\n`);

const faults = {
  crash() {
    console.error('out of cheese');
    process.exit(3);
  },
  hang: () => new Promise(() => {}),
  async flood() {
    for (;;) await rpc.sendNotification('window/logMessage', { type: 4, message: 'x'.repeat(100_000) });
  },
};

rpc.onRequest('initialize', () => ({ capabilities: {} }));
rpc.onNotification('textDocument/didOpen', ({ textDocument: { uri, text } }) => texts.set(uri, text));
rpc.onNotification('textDocument/didChange', ({ textDocument, contentChanges }) =>
  texts.set(textDocument.uri, contentChanges[0].text),
);
rpc.onRequest('textDocument/diagnostic', ({ textDocument }) => {
  if (faults[mode]) return faults[mode]();
  const items = texts
    .get(textDocument.uri)
    .split('\n')
    .flatMap((text, line) => {
      const range = { start: { line, character: 0 }, end: { line, character: text.length } };
      return text.includes('wrong') ? [{ range, message: 'This is\n  wrong.' }] : [];
    });
  return { kind: 'full', items };
});
// As a server that is still starting would, it knows only the declaration.
rpc.onRequest('textDocument/rename', ({ textDocument, position, newName }) => {
  const range = { start: position, end: { ...position, character: position.character + 'save'.length } };
  return { changes: { [textDocument.uri]: [{ range, newText: newName }] } };
});
rpc.onRequest('textDocument/definition', () => null);
rpc.listen();
// It outlasts its input, as a hung server would.
setInterval(() => {}, 1000);
