<script lang="ts">
  import { evidenceOf, standingOf } from '../../electron/model/results/standing.ts';
  import { calibrantOf } from '../../electron/model/results/use-fit.ts';
  import { fitOf } from '../../electron/model/results/work.ts';
  import { photonEnergy, photonWavelength } from '../../electron/model/units/photon.ts';
  import Section from '../common/Section.svelte';
  import { counted } from '../common/format.ts';
  import StandingBadge from '../results/StandingBadge.svelte';
  import { jobs } from '../workspace/jobs.svelte.ts';
  import type { OpenWork } from '../workspace/workspace.svelte.ts';
  import AlsoInForce from './AlsoInForce.svelte';
  import CalibrantChoice from './CalibrantChoice.svelte';
  import GivenField from './GivenField.svelte';
  import Refusal from './Refusal.svelte';
  import TubeChoice from './TubeChoice.svelte';
  import { calibrator } from './calibration.svelte.ts';
  import { pixelSizeOf, wavelengthOf, type Given } from './given.ts';

  const work: OpenWork = $props();

  const { calibration, distortion, geometry } = $derived(work.recipe);
  const result = $derived(fitOf(work));
  const { residuals } = $derived(evidenceOf(work));
  const { refusal } = $derived(calibrator);
  const wavelength = $derived(wavelengthOf(work));
  const [height, width] = $derived([pixelSizeOf(work, 0), pixelSizeOf(work, 1)]);
  const isSquare = $derived(height.value === width.value);
  const lacking = $derived(
    [
      !wavelength.value && 'the wavelength',
      !height.value && !(distortion.enabled && distortion.spline) && 'the pixel size',
    ].filter(Boolean),
  );

  const converted = (given: Given, change: (value: number) => number): Given => ({
    ...given,
    value: given.value && change(given.value),
  });
  const inMicrometres = (given: Given): Given => converted(given, (metres) => metres * 1e6);
  const setWavelength = (metres: number): void =>
    calibrator.edit({ wavelength: metres, wavelengthFrom: 'user' }, 'wavelength', { wavelength: metres });

  function setPixelSize(pixel1 = 0, pixel2 = 0): void {
    calibrator.edit({ pixelSize: [pixel1, pixel2] }, 'pixel size', { pixel1, pixel2 });
  }
</script>

<Section title="Calibration">
  <CalibrantChoice calibrant={calibration.calibrant} />
  <TubeChoice wavelength={wavelength.value} set={setWavelength} />
  <GivenField
    label="Wavelength"
    unit="Å"
    given={converted(wavelength, (metres) => metres * 1e10)}
    least={0.01}
    most={100}
    set={(value) => setWavelength(Number((value / 1e10).toPrecision(15)))}
  />
  <GivenField
    label="Energy"
    unit="keV"
    given={{ ...converted(wavelength, photonEnergy), isFromHeader: false }}
    least={0.1}
    most={1000}
    set={(value) => setWavelength(photonWavelength(value))}
  />
  <GivenField
    label={isSquare ? 'Pixel size' : 'Pixel height'}
    unit="µm"
    given={inMicrometres(height)}
    least={0.01}
    most={1e5}
    set={(value) => setPixelSize(value / 1e6, isSquare ? value / 1e6 : width.value)}
  />
  {#if !isSquare}
    <GivenField
      label="Pixel width"
      unit="µm"
      given={inMicrometres(width)}
      least={0.01}
      most={1e5}
      set={(value) => setPixelSize(height.value, value / 1e6)}
    />
  {/if}
  <div class="row">
    <label class="row grow">
      <input
        type="checkbox"
        aria-label="Fit a distortion too"
        bind:checked={() => calibration.refineDistortion, (refineDistortion) => calibrator.edit({ refineDistortion })}
      />
      <span class="muted">Fit a distortion too</span>
    </label>
    {#if geometry?.detector.fittedField}<button onclick={() => calibrator.dropField()}>Remove it</button>{/if}
  </div>
  <div class="row">
    <button
      class="primary"
      disabled={lacking.length > 0 || jobs.isRunning('calibrate')}
      onclick={() => calibrator.run()}
    >
      Calibrate
    </button>
    <p class="hint grow" role="status">
      {#if lacking.length > 0}
        Needs {lacking.join(' and ')}.
      {:else if residuals}
        {counted(residuals.rings.length, 'ring')} of {residuals.calibrant}, {residuals.rmsPixels.toFixed(3)} px RMS
      {:else if result}
        <StandingBadge standing={standingOf(result, work.recipe)} />
      {:else}
        Finds the rings by itself.
      {/if}
    </p>
  </div>
  <AlsoInForce recipe={work.recipe} />
  {#if refusal}<Refusal {refusal} canPick={calibrantOf(work) !== null} />{/if}
</Section>
