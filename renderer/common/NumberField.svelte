<script lang="ts">
  import { readTypedNumber, type NumberBounds } from '../../electron/model/text/decimal.ts';

  interface Props extends NumberBounds {
    label: string;
    /** Undefined leaves the field empty. */
    value: number | undefined;
    unit?: string;
    /** Only the field, named for screen readers and in its tooltip. */
    bare?: boolean;
    disabled?: boolean;
    set: (value: number) => void;
  }
  const { label, value, unit = '', bare = false, disabled = false, set, ...bounds }: Props = $props();

  /** While the user types, the field shows their text and not the number made of it. */
  let typing = $state<{ text: string; before: number | undefined; problem?: string }>();

  function type(text: string): void {
    const typed = readTypedNumber(text, bounds);
    typing = { text, before: typing?.before ?? value, problem: 'problem' in typed ? typed.problem : undefined };
    if ('value' in typed && typed.value !== value) set(typed.value);
  }

  /** A number that was begun and never finished must not stay in force. */
  function finish(keep: boolean): void {
    if (typing?.before !== undefined && !keep && typing.before !== value) set(typing.before);
    typing = undefined;
  }

  function onkeydown({ key }: KeyboardEvent): void {
    if (key === 'Escape') finish(false);
    if (key === 'Enter' && !typing?.problem) finish(true);
  }
</script>

<div class={{ bare }}>
  <label class="row">
    {#if !bare}<span class="grow muted">{label}</span>{/if}
    <input
      type="text"
      inputmode="decimal"
      class={{ settled: !typing }}
      aria-label={label}
      title={bare ? (typing?.problem ?? label) : undefined}
      aria-invalid={typing?.problem !== undefined}
      {disabled}
      bind:value={() => typing?.text ?? (value === undefined ? '' : String(Number(value.toPrecision(12)))), type}
      onblur={() => finish(!typing?.problem)}
      {onkeydown}
    />
    {#if !bare}<span class="unit hint">{unit}</span>{/if}
  </label>
  {#if typing?.problem && !bare}<p role="alert">{typing.problem}</p>{/if}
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
</style>
