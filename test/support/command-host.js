// Runs the built command again and again in one process: a request on each line of standard input, and its outcome
// on a line of descriptor 3. See resident-command.ts.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';

const script = process.argv[2];
const { main } = createRequire(script)('#command');

for await (const line of createInterface({ input: process.stdin })) {
  const { args, cwd, env } = JSON.parse(line);
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, env, { ELECTRON_RUN_AS_NODE: '1' });
  process.chdir(cwd);
  process.argv = [process.execPath, script, ...args];

  const printed = { stdout: '', stderr: '' };
  for (const stream of Object.keys(printed)) process[stream].write = (text) => Boolean((printed[stream] += text));
  await main();
  for (const stream of Object.keys(printed)) process[stream].removeAllListeners('error');
  writeFileSync(3, `${JSON.stringify({ status: process.exitCode, ...printed })}\n`);
}
