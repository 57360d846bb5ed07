// Run as a process of its own by core/devices/devices.ts.
import { writeSync } from 'node:fs';
import { native } from '../core/native/module.ts';

writeSync(1, `\n${JSON.stringify(native.listOpenclDevices())}`);
