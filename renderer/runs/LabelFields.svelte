<script lang="ts">
  import type { LabelDraft } from '../../electron/contract/calls/kept-work.ts';
  import { longestNotes } from '../../electron/model/runs.ts';

  const { label, set }: { label: LabelDraft; set: (change: Partial<LabelDraft>) => void } = $props();

  const lines = [
    ['name', 'Name', ''],
    ['operator', 'Operator', ''],
    ['serial', 'Serial number', 'Tells two detectors of one model apart'],
    ['tags', 'Tags', 'With commas between'],
  ] as const;
</script>

{#each lines as [field, title, placeholder] (field)}
  <label class="labelled">
    {title}
    <input
      type="text"
      maxlength="200"
      {placeholder}
      bind:value={() => label[field], (text) => set({ [field]: text })}
      onfocus={({ currentTarget }) => field === 'name' && currentTarget.select()}
    />
  </label>
{/each}
<label class="labelled">
  Notes <textarea rows="4" maxlength={longestNotes} bind:value={() => label.notes, (notes) => set({ notes })}
  ></textarea>
</label>

<style>
  textarea {
    padding: 4px 6px;
    border: 1px solid var(--outline);
    border-radius: var(--radius);
    background: var(--surface);
    color: inherit;
    font: inherit;
    resize: vertical;
  }
</style>
