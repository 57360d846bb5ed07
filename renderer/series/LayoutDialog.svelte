<script lang="ts">
  import { dtypeSchema, type Dtype, type LayoutGuess } from '../../electron/model/series.ts';
  import { api } from '../bridge/api.ts';
  import Dialog from '../common/Dialog.svelte';
  import NumberField from '../common/NumberField.svelte';
  import { counted, fileName, formatNumber } from '../common/format.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import Choice from './Choice.svelte';
  import type { Question } from './questions.svelte.ts';

  const { input, problem, answer }: Question = $props();

  const { file } = $derived(input);
  const { rows = 512, columns = 1024, dtype = 'uint16' } = workspace.series ?? {};
  const layout = $state({ rows, columns, dtype, order: 'little' as 'little' | 'big', offset: 0, skip: 0 });
  let found = $state.raw<{ bytes: number; guesses: LayoutGuess[] }>();

  const bytesOf = (type: Dtype): number => Number(/\d+/.exec(type)?.[0]) / 8;
  const frames = $derived(
    found && (found.bytes - layout.offset) / (layout.skip + layout.rows * layout.columns * bytesOf(layout.dtype)),
  );
  const fits = $derived(frames === undefined || (frames >= 1 && Number.isInteger(frames)));

  const describe = (guess: LayoutGuess): string => `${guess.name}, ${guess.dtype}`;
  const matching = $derived(
    found?.guesses.find((guess) => (['rows', 'columns', 'dtype'] as const).every((key) => guess[key] === layout[key])),
  );
  function take(description: string): void {
    const guess = found?.guesses.find((each) => describe(each) === description);
    if (guess) Object.assign(layout, { rows: guess.rows, columns: guess.columns, dtype: guess.dtype });
  }

  $effect(() => {
    // A folder has no size to go by.
    api.guessLayouts(file).then(
      (result) => (found = result),
      () => (found = undefined),
    );
  });

  function submit(): void {
    const { rows, columns, dtype, order, offset, skip } = layout;
    const unusual = {
      order: order === 'big' ? order : undefined,
      offset: offset || undefined,
      skip: skip || undefined,
    };
    answer({ read: { shape: `${rows}x${columns}`, dtype, ...unusual } });
  }
</script>

<Dialog title="Headerless frames" width={420} onclose={() => answer()}>
  <p class="muted">
    {fileName(file)} is in no format that Fiducial knows. If it holds bare pixels, say how they are laid out.
  </p>
  {#if found?.guesses.length}
    <Choice
      label="Fits the size"
      value={matching ? describe(matching) : ''}
      options={[['', 'Another'], ...found.guesses.map(describe)]}
      set={take}
    />
  {/if}
  <NumberField label="Rows" unit="px" whole least={1} value={layout.rows} set={(n) => (layout.rows = n)} />
  <NumberField label="Columns" unit="px" whole least={1} value={layout.columns} set={(n) => (layout.columns = n)} />
  <Choice label="Type" value={layout.dtype} options={dtypeSchema.options} set={(type) => (layout.dtype = type)} />
  <Choice
    label="Byte order"
    value={layout.order}
    options={[
      ['little', 'Little-endian'],
      ['big', 'Big-endian'],
    ]}
    set={(order) => (layout.order = order)}
  />
  <NumberField
    label="Before the first frame"
    unit="bytes"
    whole
    least={0}
    value={layout.offset}
    set={(n) => (layout.offset = n)}
  />
  <NumberField
    label="Before every frame"
    unit="bytes"
    whole
    least={0}
    value={layout.skip}
    set={(n) => (layout.skip = n)}
  />
  {#if problem}<p role="alert" class="problem">{problem}</p>{/if}
  <div class="row">
    <p role="status" class={['grow', fits ? 'muted' : 'problem']}>
      {#if found && frames !== undefined}
        {formatNumber(found.bytes)} bytes make {fits ? counted(frames, 'frame') : 'no whole number of frames'}.
      {/if}
    </p>
    <button class="primary" disabled={!fits} onclick={submit}>Open</button>
  </div>
</Dialog>

<style>
  .problem {
    color: var(--danger);
    overflow-wrap: anywhere;
  }
</style>
