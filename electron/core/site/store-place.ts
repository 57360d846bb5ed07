import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { FiducialError } from '../../model/errors.ts';
import type { Publish } from '../base/files/publish.ts';
import { makeStoreFolder, share } from '../base/files/sharing.ts';
import { ifPossible } from '../base/files/if-possible.ts';
import { describeSystemError } from '../base/files/system-errors.ts';
import { chosenHome } from '../base/home.ts';
import { site } from './site-file.ts';

/** The folder of the saved runs and the derived maps. */
export function storeFolder(): string {
  const { FIDUCIAL_STORE: store, FIDUCIAL_HOME: home } = process.env;
  return resolve(store || home || (site().store ?? chosenHome()));
}

export const mapsFolder = (): string => join(storeFolder(), 'maps');

/** A share that is not mounted must not be made anew on the local disk, nor pass for a store with no runs. */
export function requireSiteStore(folder: string): void {
  const { file, store } = site();
  if (!store || resolve(store) !== folder || ifPossible(() => statSync(`${folder}/.`))) return;
  const advice = 'Mount it, or have an administrator make it or let this account in';
  throw new FiducialError('store-unusable', `${file}: store: ${folder} is no folder that can be entered. ${advice}.`);
}

export function makeInStore(store: string, folder: string): void {
  requireSiteStore(store);
  try {
    makeStoreFolder(folder);
  } catch (error) {
    throw describeSystemError(error, 'cannot-write', folder, 'the folder cannot be made');
  }
}

/** For outputs in the store, whose folders it makes. */
export const intoStore =
  (store: string, publish: Publish): Publish =>
  (outputs, madeFrom) => {
    for (const { path } of outputs) makeInStore(store, dirname(path));
    const shared = outputs.map((output) => ({
      ...output,
      async write(temporary: string): Promise<void> {
        await output.write(temporary);
        share(temporary, 'write');
      },
    }));
    return publish(shared, madeFrom);
  };
