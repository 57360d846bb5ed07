<script lang="ts">
  import { shortNameOf, varies } from '../../electron/model/frame-values.ts';
  import { describeMotion, motionUnits } from '../../electron/model/geometry/figures.ts';
  import type { Motion } from '../../electron/model/geometry/geometry.ts';
  import { atPositions, drivenBy } from '../../electron/model/geometry/motions.ts';
  import type { Recipe } from '../../electron/model/recipe.ts';
  import type { Fit } from '../../electron/model/summaries/fit.ts';
  import NoticeList from '../common/NoticeList.svelte';
  import NumberField from '../common/NumberField.svelte';
  import Section from '../common/Section.svelte';
  import TableField from '../scaling/TableField.svelte';
  import { FrameValues } from '../scaling/frame-values.svelte.ts';
  import Choice from '../series/Choice.svelte';
  import { display } from '../viewer/display.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';

  const { recipe, fit }: { recipe: Recipe; fit?: Fit } = $props();

  const { calibration, geometry } = $derived(recipe);
  const motions = $derived(geometry?.pose.motions ?? []);
  /** Several motions that follow one value stand as one. */
  const axes = $derived(motions.filter(({ value }, at) => motions.findIndex((other) => other.value === value) === at));
  const values = new FrameValues();
  const labels = { arm: 'The arm turns by', stage: 'The stage moves by' };
  const kinds = ['arm', 'stage'] as const;
  const nameOf = (kind: Motion['kind']): string =>
    motions.find((motion) => motion.kind === kind)?.value ?? calibration[kind] ?? '';
  const inUse = $derived(kinds.filter(nameOf));
  const doubts = $derived(display.report?.notices.filter(({ setting }) => setting === 'position') ?? []);

  function optionsFor(kind: Motion['kind']): [string, string][] {
    const offered = values.all.filter((value) => varies(value) || workspace.series?.frames === 1);
    const names = [...new Set([nameOf(kind), ...offered.map(({ name }) => name)])].filter(Boolean);
    // A geometry's own motion goes only with that geometry.
    const none: [string, string][] = motions.some((motion) => motion.kind === kind) ? [] : [['', 'Nothing']];
    return [...none, ...names.map((name): [string, string] => [name, shortNameOf(name)])];
  }

  function follow(kind: Motion['kind'], name: string): void {
    const driven = geometry && name ? drivenBy(geometry, kind, name) : undefined;
    workspace.edit({ calibration: { ...calibration, [kind]: name || null }, geometry: driven ?? geometry });
  }

  function standAt({ value }: Motion, position: number | null): void {
    if (geometry) workspace.edit({ geometry: atPositions(geometry, new Map([[value, position]])) });
  }

  const positionOnShow = ({ value, zero = 0 }: Motion): number =>
    [values.all.find(({ name }) => name === value)?.values[workspace.frame] ?? NaN].find(Number.isFinite) ?? zero;
</script>

<Section title="Arm and stage" folded={inUse.length === 0} note={inUse.join(' and ') || undefined}>
  <TableField {recipe} />
  {#if values.problem}<p class="hint">{values.problem}</p>{/if}
  {#each kinds as kind (kind)}
    <Choice label={labels[kind]} value={nameOf(kind)} options={optionsFor(kind)} set={(name) => follow(kind, name)} />
  {/each}
  <NoticeList notices={doubts} />
  {#each motions as motion, index (index)}
    <p class="hint">{describeMotion(motion, fit?.motions?.[index])}</p>
  {:else}
    <p class="hint">Frames at several positions calibrate together. An arm is read in degrees, and a stage in mm.</p>
  {/each}
  {#each axes as motion (motion.value)}
    {const { kind, value, position } = $derived(motion)}
    <label class="row">
      <input
        type="checkbox"
        bind:checked={() => position !== null, (isSet) => standAt(motion, isSet ? positionOnShow(motion) : null)}
      />
      <span class="muted">Set the {kind} to one position, as for an export</span>
    </label>
    {#if position !== null}
      <NumberField
        label="Position of {shortNameOf(value)}"
        unit={motionUnits[kind].symbol.trim()}
        least={-1e6}
        most={1e6}
        value={position}
        set={(typed) => standAt(motion, typed)}
      />
    {/if}
  {/each}
</Section>
