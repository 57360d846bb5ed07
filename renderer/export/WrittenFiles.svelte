<script lang="ts">
  import type { ExportFormat } from '../../electron/model/exports.ts';
  import { fileName } from '../common/format.ts';

  const { format, files }: { format: ExportFormat; files: Record<string, string> } = $props();

  type Meanings = Partial<Record<string, string>>;
  const usual: Meanings = {
    geometry: 'Where the detector stands, and the wavelength',
    mask: 'The pixels to leave out',
    dark: 'The dark, to subtract',
    flat: 'The flat field, to divide by',
    solidAngle: "Each pixel's solid angle",
    spline: 'The distortion',
    detector: 'Where each pixel lies on the detector',
    recipe: 'Every setting, to open in Fiducial again',
    wholeMask: 'All the pixels to leave out, as an image',
    pedestals: 'The pedestals of each gain stage, and the mask',
  };
  const particular: Partial<Record<ExportFormat, Meanings>> = {
    pyfai: { mask: 'The pixels to leave out, marked with 1' },
    dioptas: { mask: 'The pixels to leave out, with the rows flipped as Dioptas has them' },
    nxmx: { geometry: 'The geometry, the mask, any flat field, and where they came from' },
    dials: {
      geometry: 'The geometry as an experiment list',
      parameters: "The same for dials.import, which keeps the frames' other values",
      mask: 'The pixels to leave out, as rectangles',
      maskPickle: 'The same pixels, ready for mask=',
    },
    xds: { geometry: 'Lines to paste: the geometry, and the masked pixels as rectangles' },
    gsas2: { geometry: 'For Load Controls', mask: 'For Load Mask: the pixels to leave out, as spots and polygons' },
    hexrd: { geometry: 'The instrument, which includes the files beside it', mask: 'The pixels to keep, marked True' },
    imaged11: { mask: 'The pixels to leave out, marked with 1' },
    fit2d: { geometry: 'The values to type into FIT2D' },
  };
</script>

<dl aria-label="Files">
  {#each Object.entries(files) as [role, path] (role)}
    <dt title={path}>{fileName(path)}</dt>
    <dd>
      {particular[format]?.[role] ?? usual[role] ?? (role.startsWith('buffer') ? "A panel's pixels to keep" : '')}
    </dd>
  {/each}
</dl>

<style>
  dt {
    color: var(--text);
  }

  dd {
    color: var(--muted);
    text-align: left;
  }
</style>
