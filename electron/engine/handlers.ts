import type { EngineCalls } from '../contract/calls.ts';
import type { Handlers } from '../contract/calls/call.ts';
import type { Control } from '../core/base/native/run-native.ts';
import { assembledHandlers } from './handlers/assembled.ts';
import { probedDevices } from './handlers/context.ts';
import { desktopHandlers } from './handlers/desktop.ts';
import { exportsHandlers } from './handlers/exports.ts';
import { geometryHandlers } from './handlers/geometry.ts';
import { integrationHandlers } from './handlers/integration.ts';
import { longJobsHandlers } from './handlers/long-jobs.ts';
import { mapsHandlers } from './handlers/maps.ts';
import { runsHandlers } from './handlers/runs.ts';
import { seriesHandlers } from './handlers/series.ts';
import { siteHandlers } from './handlers/site.ts';
import { viewHandlers } from './handlers/view.ts';
import { warpHandlers } from './handlers/warp.ts';

export const handlers: Handlers<EngineCalls, Control> = {
  listDevices: probedDevices,
  ...assembledHandlers,
  ...desktopHandlers,
  ...exportsHandlers,
  ...geometryHandlers,
  ...integrationHandlers,
  ...longJobsHandlers,
  ...mapsHandlers,
  ...runsHandlers,
  ...seriesHandlers,
  ...siteHandlers,
  ...viewHandlers,
  ...warpHandlers,
};
