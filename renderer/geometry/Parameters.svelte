<script lang="ts">
  import Lock from '@lucide/svelte/icons/lock';
  import LockOpen from '@lucide/svelte/icons/lock-open';
  import { fit2dOf } from '../../electron/model/geometry/fit2d.ts';
  import { parameters, type Geometry, type Parameter } from '../../electron/model/geometry/geometry.ts';
  import { beyondPoni, poniOf } from '../../electron/model/geometry/poni.ts';
  import type { Shape } from '../../electron/model/recipe.ts';
  import { standingTitles, type Standing } from '../../electron/model/results/standing.ts';
  import type { Fit } from '../../electron/model/summaries/fit.ts';
  import { withSigma } from '../../electron/model/text/uncertain.ts';
  import IconButton from '../common/IconButton.svelte';
  import Section from '../common/Section.svelte';
  import { calibrator } from './calibration.svelte.ts';
  import { shownAs } from './pose.ts';

  interface Props {
    geometry: Geometry;
    /** Its evidence, while that holds. */
    fit?: Fit;
    standing?: Standing;
    shape: Shape;
    locks: Parameter[];
  }
  const { geometry, fit, standing, shape, locks }: Props = $props();

  const poni = $derived(poniOf(geometry));
  const beyond = $derived(beyondPoni(geometry));
  const fit2d = $derived(fit2dOf(poni, shape));
  const note = $derived.by(() => {
    const marks = standing?.marks.map(({ kind }) => standingTitles[kind].toLowerCase()) ?? ['not fitted here'];
    return [...marks, ...(fit ? ['± is one σ'] : [])].join('; ');
  });
  const others = $derived([
    ['Direct distance (mm)', fit2d.directDistance.toFixed(3)],
    ['Centre Y, row (px)', withSigma(fit2d.centreY, fit?.beamSigma.row, 3)],
    ['Centre X, column (px)', withSigma(fit2d.centreX, fit?.beamSigma.column, 3)],
    ['Tilt (°)', fit2d.tilt.toFixed(4)],
    ['Tilt plane (°)', fit2d.tiltPlaneRotation.toFixed(2)],
  ]);

  function textOf(name: Parameter): string {
    const { factor } = shownAs[name];
    const value = poni[name];
    if (value === null) return 'not given';
    return withSigma(value * factor, fit && fit.sigma[name] * factor, name === 'wavelength' ? 6 : 4);
  }
</script>

<Section title="Parameters" {note}>
  <div class="sides">
    <div role="group" aria-label="PONI">
      <h4>PONI</h4>
      {#each parameters as name (name)}
        {const { title, unit } = shownAs[name]}
        {const isLocked = $derived(locks.includes(name))}
        <div class="row tight">
          <IconButton
            label="Lock {title}"
            icon={isLocked ? Lock : LockOpen}
            pressed={isLocked}
            onclick={() => calibrator.toggleLock(name)}
          />
          <dl>
            <dt>{title} ({unit}){fit?.locked.includes(name) && !isLocked ? ', held' : ''}</dt>
            <dd>{textOf(name)}</dd>
          </dl>
        </div>
      {/each}
    </div>
    <div role="group" aria-label="FIT2D">
      <h4>FIT2D</h4>
      {#each beyond ? [] : others as [title, text] (title)}
        <dl>
          <dt>{title}</dt>
          <dd>{text}</dd>
        </dl>
      {:else}
        <p class="hint">FIT2D has no values for {beyond}.</p>
      {/each}
    </div>
  </div>
</Section>

<style>
  .sides {
    display: grid;
    grid-template-columns: auto auto;
    align-items: start;
    justify-content: space-between;
    gap: 8px;
    margin-left: -6px;
  }

  .sides > div {
    display: grid;
    gap: 7px;
  }

  h4 {
    margin: 0;
    font-size: 11px;
  }

  [aria-label='PONI'] h4 {
    padding-left: 30px;
  }

  dl {
    display: block;
    font-size: 11.5px;
    line-height: 14px;
  }

  dt {
    font-size: 11px;
  }

  dd {
    text-align: left;
  }
</style>
