// Runs one host against the scripted model, and prints what the model saw. It refuses to run with a network.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { json } from 'node:stream/consumers';
import { scriptedModel } from './scripted-model.mjs';

const { command, env, cwd, port, calls, awaited } = await json(process.stdin);
const links = JSON.parse(execFileSync('ip', ['-json', 'link'], { encoding: 'utf8' }));
if (
  links.some(({ ifname, flags }) => ifname !== 'lo' && flags.includes('UP')) ||
  Object.keys(networkInterfaces()).length > 0
)
  throw new Error('This runs only in a new network namespace.');
execFileSync('ip', ['link', 'set', 'lo', 'up']);

const { server, seen } = scriptedModel(calls, awaited);
await once(server.listen(port, '127.0.0.1'), 'listening');
const host = spawn(command[0], command.slice(1), { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
let output = '';
for (const stream of [host.stdout, host.stderr]) stream.on('data', (chunk) => (output += chunk));
const [status] = await once(host, 'exit');
// This is the first process of its PID namespace, so the host's servers and stet's daemon end with it.
process.stdout.write(JSON.stringify({ status, output, ...seen }), () => process.exit(0));
