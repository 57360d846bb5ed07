<script lang="ts">
  import type { NumberBounds } from '../../electron/model/text/decimal.ts';
  import { readTypedQuantity } from '../../electron/model/text/typed-quantity.ts';
  import TypedField from './TypedField.svelte';

  interface Props extends NumberBounds {
    label: string;
    /** Undefined leaves the field empty. */
    value: number | undefined;
    /** Of the value. Any other unit of its kind may be typed, in a bare field too. */
    unit?: string;
    /** Only the field, named for screen readers and in its tooltip. */
    bare?: boolean;
    disabled?: boolean;
    /** What else speaks against a number, if anything. */
    objection?: (value: number) => string | false;
    set: (value: number) => void;
  }
  const { label, value, unit = '', bare, disabled, objection, set, ...bounds }: Props = $props();

  function read(text: string): ReturnType<typeof readTypedQuantity> {
    const typed = readTypedQuantity(text, unit, bounds);
    const problem = 'value' in typed && objection?.(typed.value);
    return problem ? { problem } : typed;
  }
</script>

<TypedField
  inputmode="decimal"
  shown={value === undefined ? '' : String(Number(value.toPrecision(12)))}
  {...{ label, unit, bare, disabled, read }}
  set={(typed) => typed !== value && set(typed)}
/>
