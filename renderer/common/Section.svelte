<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { tick, type Snippet } from 'svelte';
  import { sought } from '../workspace/places.svelte.ts';

  interface Props {
    title: string;
    /** Gives the section a switch. */
    toggle?: { on: boolean; disabled?: boolean; set: (on: boolean) => void };
    /** Lets the user fold the section, and says how it starts. */
    folded?: boolean;
    /** A few words beside the title, such as the state of what is folded away. */
    note?: string;
    /** Small buttons beside the title. */
    actions?: Snippet;
    children: Snippet;
  }
  const { title, toggle, folded, note, actions, children }: Props = $props();

  let chosen = $state<boolean>();
  const isFolded = $derived(chosen ?? folded ?? false);
  const id = $props.id();

  /** Unfolds and takes the focus when a message's link leads here. */
  function answerLinks(section: HTMLElement): void {
    const { place } = sought;
    if (place?.section !== title) return;
    chosen = false;
    void tick().then(() => {
      sought.place = undefined;
      const controls = [...section.querySelectorAll<HTMLInputElement>('input, select, button')].filter(
        ({ disabled }) => !disabled,
      );
      const named = controls.find((control) => control.getAttribute('aria-label') === place.field);
      section.scrollIntoView({ block: 'nearest' });
      (named ?? controls[0] ?? section.querySelector('h3'))?.focus();
    });
  }
</script>

<section aria-label={title} {@attach answerLinks}>
  <div class="row heading">
    <h3 class="grow" tabindex="-1">
      {#if folded !== undefined}
        <button aria-expanded={!isFolded} onclick={() => (chosen = !isFolded)}>{title}<ChevronRight /></button>
      {:else if toggle}
        <label for={id}>{title}</label>
      {:else}
        {title}
      {/if}
    </h3>
    {#if note}<span class="hint clip" title={note}>{note}</span>{/if}
    {@render actions?.()}
    {#if toggle}
      <input
        {id}
        type="checkbox"
        role="switch"
        aria-label={title}
        disabled={toggle.disabled}
        bind:checked={() => toggle.on, toggle.set}
      />
    {/if}
  </div>
  {#if !isFolded}{@render children()}{/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: 7px;
    padding: 11px 14px;
    border-bottom: 1px solid var(--line);
  }

  .heading {
    height: 20px;
  }

  h3 {
    min-width: fit-content;
    font-size: 13px;
    font-weight: 600;
  }

  label {
    display: block;
  }

  h3 button,
  h3 button:hover:enabled {
    justify-content: start;
    gap: 4px;
    width: 100%;
    padding: 0;
    border: 0;
    background: none;
  }

  h3 button :global(svg) {
    width: 14px;
    color: var(--muted);
    transition: rotate 0.1s;
  }

  [aria-expanded='true'] :global(svg) {
    rotate: 90deg;
  }
</style>
