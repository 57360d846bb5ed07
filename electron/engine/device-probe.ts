// Run as a process of its own by core/base/drivers.ts.
import { writeSync } from 'node:fs';
import { native } from '../core/base/native/addon.ts';
import { runNative } from '../core/base/native/run-native.ts';

writeSync(1, `\n${JSON.stringify(await runNative(native.listOpenclDevices, {}))}`);
