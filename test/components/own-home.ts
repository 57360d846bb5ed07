// The handlers look for their home as they are loaded, so this is loaded first.
import { scratch } from '../support/paths.ts';

export const home = (process.env.FIDUCIAL_HOME = scratch());
