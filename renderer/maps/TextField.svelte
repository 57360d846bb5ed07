<script lang="ts" generics="Value">
  import { notices } from '../workspace/notices.svelte.ts';

  interface Props {
    label: string;
    value: string;
    placeholder?: string;
    /** Undefined for a text that means nothing. */
    read: (text: string) => Value | undefined;
    advice: string;
    set: (value: Value) => void;
  }
  const { label, value, placeholder, read, advice, set }: Props = $props();

  /** A text that means nothing does not stay on show as if it were in force. */
  function finish(field: HTMLInputElement): void {
    const typed = read(field.value);
    if (typed !== undefined) return set(typed);
    notices.add('warning', `${label}: "${field.value}" was not taken. ${advice}`);
    field.value = value;
  }
</script>

<label class="row">
  <span class="muted">{label}</span>
  <input
    class="grow"
    type="text"
    title={advice}
    {placeholder}
    {value}
    onchange={({ currentTarget }) => finish(currentTarget)}
  />
</label>

<style>
  span {
    white-space: nowrap;
  }

  input {
    width: 110px;
    height: 24px;
  }
</style>
