import type { SiteOffer } from '../../electron/model/site.ts';
import { api } from '../bridge/api.ts';

/** What the site file offers. It is read once, as the page starts. */
class Site {
  offer = $state.raw<SiteOffer>({ exports: [], detectors: [], calibrants: [] });

  async load(): Promise<void> {
    this.offer = await api.siteOffer();
  }
}

export const site = new Site();
