// Run as a process of its own by core/base/devices.ts.
import { writeSync } from 'node:fs';
import { native } from '../core/base/native/addon.ts';

writeSync(1, `\n${JSON.stringify(native.listOpenclDevices())}`);
