<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    value: Value;
    /** Each a value, and its name if that is another. */
    options: readonly (Value | [Value, string])[];
    set: (value: Value) => void;
  }
  const { label, value, options, set }: Props = $props();
</script>

<label class="row">
  <span class="grow muted">{label}</span>
  <select aria-label={label} bind:value={() => value, set}>
    {#each options as option (String(option))}
      {const [each, name] = $derived(typeof option === 'string' ? [option, option] : option)}
      <option value={each}>{name}</option>
    {/each}
  </select>
</label>

<style>
  select {
    min-width: 172px;
    max-width: 75%;
  }
</style>
