<script lang="ts" generics="Value">
  import { untrack } from 'svelte';
  import { notices } from '../workspace/notices.svelte.ts';

  interface Props {
    label: string;
    /** The value in force, as text. */
    shown: string;
    unit?: string;
    placeholder?: string;
    /** Only the field, named for screen readers and in its tooltip. */
    bare?: boolean;
    disabled?: boolean;
    inputmode?: 'decimal';
    read: (text: string) => { value: Value } | { problem: string };
    set: (value: Value) => void;
  }
  const { label, shown, unit = '', bare = false, read, set, ...attributes }: Props = $props();

  /** Nothing of it is in force until Enter is pressed or the field is left. */
  let typed = $state<string>();
  /** Why the text was not taken. It goes when the value in force changes. */
  let problem = $derived<string | undefined>(void shown);
  /** The notice about a text that was left behind. */
  let told = -1;
  let field: HTMLInputElement;
  const id = $props.id();

  $effect(() => {
    void shown;
    if (told >= 0) untrack(() => notices.dismiss(told));
  });

  function type(text: string): void {
    typed = text;
    problem = undefined;
  }

  function apply(): void {
    if (typed === undefined) return;
    const found = read(typed);
    if ('problem' in found) problem = found.problem;
    else {
      typed = undefined;
      set(found.value);
    }
  }

  /** A text that was refused must not stay on show as if it were in force. */
  function leave(): void {
    // Going to another program to look a number up does not finish it.
    if (document.activeElement === field) return;
    apply();
    if (typed === undefined) return;
    const refusal = `“${typed}” was not taken. ${problem ?? ''}`;
    typed = undefined;
    // Only a dialog has to say it by itself, since the notices lie behind it.
    problem = field.closest('dialog') ? refusal : undefined;
    if (problem === undefined) told = notices.add('warning', `${label}: ${refusal}`);
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Enter') apply();
    if (event.key !== 'Escape' || typed === undefined) return;
    // It would close the dialog too.
    event.preventDefault();
    typed = problem = undefined;
  }
</script>

<div class={{ bare }}>
  <label class="row">
    {#if !bare}<span class="grow muted">{label}</span>{/if}
    <input
      type="text"
      class={typed === undefined ? 'settled' : 'typing'}
      style:anchor-name="--{id}"
      aria-label={label}
      title={bare ? `${label}${unit && ` (${unit})`}` : undefined}
      aria-invalid={problem !== undefined && typed !== undefined}
      {...attributes}
      bind:this={field}
      bind:value={() => typed ?? shown, type}
      onblur={leave}
      {onkeydown}
    />
    {#if !bare}<span class="unit hint">{unit}</span>{/if}
  </label>
  {#if problem}<p role="alert" class={{ floats: typed !== undefined }} style:position-anchor="--{id}">{problem}</p>{/if}
</div>

<style>
  input {
    width: 92px;
    text-align: right;
    text-overflow: ellipsis;
  }

  .bare input {
    width: 72px;
  }

  input[aria-invalid='true'] {
    border-color: var(--danger);
    outline-color: var(--danger);
  }

  .unit {
    min-width: 40px;
    white-space: nowrap;
  }

  p {
    margin-top: 3px;
    color: var(--danger);
    font-size: 12px;
  }

  /* It takes no room, so that nothing moves under the pointer when the field is left. */
  .floats {
    position: fixed;
    z-index: 5;
    width: max-content;
    max-width: 260px;
    margin: 4px 0;
    padding: 5px 8px;
    border: 1px solid var(--danger);
    border-radius: var(--radius);
    background: var(--danger-wash);
    text-align: left;
    white-space: normal;
    pointer-events: none;
    position-area: bottom span-left;
    position-try-fallbacks:
      flip-block,
      flip-inline,
      flip-block flip-inline;
  }
</style>
