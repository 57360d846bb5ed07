// The settings of pyFAI's azimint.json, as those of a recipe.
import { z } from 'zod';
import type { Input } from '../../../../model/input.ts';
import { conflict, note, warning, type Notice } from '../../../../model/notice.ts';
import { recipeSchema, type Recipe } from '../../../../model/recipe.ts';
import { integrationSchema, type Interval, type RadialUnit } from '../../../../model/recipe/integration.ts';
import { newDark, newFlat } from '../../../../model/recipe/maps.ts';
import { plainReading } from '../../../../model/recipe/mask.ts';
import { isSame } from '../../../../model/same.ts';
import { listed } from '../../../../model/text/words.ts';
import { quoted } from '../faults.ts';
import { namedFile } from '../named-file.ts';
import { azimintKind, optionalNumber, parseAzimint } from './azimint-reader.ts';
import { requireForm } from './structured.ts';

const flag = z.union([z.boolean(), z.number().transform(Boolean)]).nullish();
const name = z.string().nullish();
const names = z.union([z.string(), z.array(z.string())]).nullish();
const pair = z.tuple([optionalNumber, optionalNumber]).nullish();

const settingsSchema = z.object({
  ...{ nbpt_rad: optionalNumber, nbpt_azim: optionalNumber, do_2d: flag, unit: name, chi_discontinuity_at_0: flag },
  ...{ radial_range: pair, radial_range_min: optionalNumber, radial_range_max: optionalNumber, do_radial_range: flag },
  ...{ azimuth_range: pair, azimuth_range_min: optionalNumber, azimuth_range_max: optionalNumber },
  ...{ do_azimuthal_range: flag, do_solid_angle: flag, correct_solid_angle: flag },
  ...{ polarization_description: pair, polarization_factor: z.union([optionalNumber, pair]), do_polarization: flag },
  ...{ polarization_offset: optionalNumber, val_dummy: optionalNumber, delta_dummy: optionalNumber, do_dummy: flag },
  ...{ mask_file: names, mask_image: names, dark_current: names, dark_current_image: names },
  ...{ flat_field: names, flat_field_image: names, do_mask: flag, do_dark: flag, do_flat: flag },
  ...{ error_model: z.union([z.string(), z.number()]).nullish(), do_poisson: flag },
  ...{ normalization_factor: optionalNumber, monitor_name: name },
  method: z.union([z.string(), z.array(z.unknown())]).nullish(),
  ...{ integrator_class: name, integrator_method: name, integrator_name: name },
  extra_options: z.object({ thres: optionalNumber }).nullish(),
});
type Settings = z.infer<typeof settingsSchema>;

/** Ours for each of pyFAI's units, and what a range has to be multiplied by. */
const units: Partial<Record<string, [RadialUnit, number]>> = {
  ...{ '2th_deg': ['2th_deg', 1], '2th_rad': ['2th_deg', 180 / Math.PI], r_mm: ['r_mm', 1], r_m: ['r_mm', 1000] },
  ...{ 'q_nm^-1': ['q_nm^-1', 1], 'q_a^-1': ['q_A^-1', 1], d_a: ['d_A', 1], d_nm: ['d_A', 10], d_m: ['d_A', 1e10] },
};

/** It is a list such as ["bbox", "csr", "cython"], or one of the older names. */
function splitOf(method: NonNullable<Settings['method']>): Recipe['integration']['split'] {
  const words = [method].flat().join(' ');
  if (/full|pseudo|splitpixel/i.test(words)) return 'full';
  return /\bno\b|nosplit|^(numpy|cython)$/i.test(words) ? 'none' : 'bbox';
}

type Tell = (text: string) => void;

function integrationOf(given: Settings, base: Recipe['integration'], warn: Tell): unknown {
  const rangeOf = (what: string, isOn: Settings['do_2d'], ends: Settings['radial_range'], by = 1): Interval | null => {
    const [low, high] = isOn === false ? [] : (ends ?? []);
    if (low != null && high != null) return [low * by, high * by];
    if ((low ?? high) != null) warn(`its ${what} range is open at one end, so the whole range is taken.`);
    return null;
  };
  const written = given.unit ?? '2th_deg';
  const [unit, factor] = units[written.toLowerCase()] ?? [];
  if (unit?.toLowerCase() !== written.toLowerCase())
    warn(
      `its unit ${quoted(written)} is not one of Fiducial's, so ${unit ?? `${base.unit} with its whole range`} is taken.`,
    );
  const sectors = given.do_2d !== false && (given.nbpt_azim ?? 1) > 1 ? given.nbpt_azim : null;
  const azimuths = given.azimuth_range ?? [given.azimuth_range_min, given.azimuth_range_max];
  const radii = given.radial_range ?? [given.radial_range_min, given.radial_range_max];
  const integrator = given.integrator_method ?? given.integrator_name ?? '';
  if (/medfilt/i.test(integrator)) warn('its median filter is not used, so each bin is a mean.');
  if (/fiber/i.test(given.integrator_class ?? '')) warn('its settings for grazing incidence are not used.');
  return {
    ...base,
    ...{ unit: unit ?? base.unit, bins: given.nbpt_rad ?? base.bins, azimuthBins: sectors },
    ...{ logarithmic: false, sectors: [], split: given.method ? splitOf(given.method) : base.split },
    range: unit ? rangeOf('radial', given.do_radial_range, radii, factor) : null,
    azimuthRange:
      rangeOf('azimuthal', given.do_azimuthal_range, azimuths) ??
      (sectors && given.chi_discontinuity_at_0 ? [0, 360] : null),
    clip: /sigma_clip/i.test(integrator)
      ? { enabled: true, sigma: given.extra_options?.thres || 5 }
      : { ...base.clip, enabled: false },
    solidAngle: given.correct_solid_angle ?? given.do_solid_angle ?? true,
  };
}

function correctionsOf(given: Settings, base: Recipe): Record<string, unknown> {
  const { polarization_factor: older, val_dummy: dummy, normalization_factor: divisor, monitor_name: monitor } = given;
  const [factor, axisOffset] =
    given.polarization_description ?? (Array.isArray(older) ? older : [older, given.polarization_offset]);
  const model = String(given.error_model ?? '').toLowerCase();
  return {
    polarization:
      given.do_polarization === false || factor == null
        ? { ...base.polarization, enabled: false }
        : { enabled: true, factor, axisOffset: axisOffset ?? 0 },
    ...((given.correct_solid_angle ?? given.do_solid_angle) === false && {
      solidAngle: { ...base.solidAngle, enabled: false },
    }),
    ...(given.do_dummy !== false &&
      dummy != null && { dummy: { enabled: true, value: dummy, delta: given.delta_dummy ?? 0 } }),
    // pyFAI also writes its error models as their numbers.
    ...((given.do_poisson === true || /^(poisson|2)$/.test(model)) && { noise: { ...base.noise, model: 'pyfai' } }),
    ...(/^(azimuthal|3)$/.test(model) && { noise: { ...base.noise, model: 'azimuthal' } }),
    ...(divisor != null && divisor !== 1 && { absoluteScale: { enabled: true, factor: 1 / divisor, unit: '' } }),
    ...(monitor && { normalize: { enabled: true, by: [monitor] } }),
  };
}

function mapsOf(given: Settings, base: Recipe, file: string, notices: Notice[]): Partial<Recipe> {
  const inputOf = (role: 'mask' | 'dark' | 'flat', written: Settings['mask_file']): Input | undefined => {
    const listedFiles = typeof written === 'string' ? written.split(',') : (written ?? []);
    const [first, ...others] = listedFiles.map((each) => each.trim()).filter(Boolean);
    if (given[`do_${role}`] === false || first === undefined) return undefined;
    const [path = '', dataset] = first.split('::');
    const found = namedFile(path, file);
    if (found && others.length === 0) return { file: found, ...(dataset && { dataset }) };
    const text = found
      ? `averages ${others.length + 1} files for its ${role}. Choose a folder that holds just those.`
      : `needs the ${role} ${path}, which is not there. Put it beside this file, or choose another.`;
    notices.push(conflict('geometry-read', text, { file, setting: role }));
    return undefined;
  };
  const mask = inputOf('mask', given.mask_file ?? given.mask_image);
  const dark = inputOf('dark', given.dark_current ?? given.dark_current_image);
  const flat = inputOf('flat', given.flat_field ?? given.flat_field_image);
  return {
    // pyFAI takes every mask as it is stored, and divides by every flat.
    ...(mask && { mask: { ...base.mask, file: mask, reading: { ...plainReading, flipRows: false } } }),
    ...(dark && { dark: newDark(dark) }),
    ...(flat && { flat: { ...newFlat(flat), sense: 'divisor' } }),
  };
}

const partNames: Partial<Record<keyof Recipe, string>> = {
  ...{ integration: 'binning', mask: 'mask', dark: 'dark', flat: 'flat', polarization: 'polarization' },
  ...{ dummy: 'dummy value', noise: 'error model', absoluteScale: 'normalisation factor', normalize: 'monitor' },
};

/** A file that holds no more than a geometry changes nothing. */
export function withAzimintSettings(base: Recipe, text: string, file: string): { recipe: Recipe; notices: Notice[] } {
  const given = requireForm(settingsSchema, parseAzimint(text, file), file, azimintKind);
  const notices: Notice[] = [];
  if (Object.values(given).every((value) => value === undefined)) return { recipe: base, notices };
  const warn: Tell = (cause) => notices.push(warning('geometry-read', cause, { file, setting: 'integration' }));
  const integration = requireForm(integrationSchema, integrationOf(given, base.integration, warn), file, azimintKind);
  const changed = { ...base, integration, ...correctionsOf(given, base), ...mapsOf(given, base, file, notices) };
  const recipe = requireForm(recipeSchema, changed, file, azimintKind);
  const taken = Object.entries(partNames).flatMap(([part, words]) =>
    isSame(recipe[part as keyof Recipe], base[part as keyof Recipe]) ? [] : `the ${words}`,
  );
  if (taken.length > 0) notices.unshift(note('settings-read', `also sets ${listed(taken)}.`, { file }));
  return { recipe, notices };
}
