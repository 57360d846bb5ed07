<script lang="ts">
  import Info from '@lucide/svelte/icons/info';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Failure } from '../../electron/model/errors.ts';
  import { sentenceOf, type Notice } from '../../electron/model/notice.ts';
  import { settingAtFault } from '../workspace/places.svelte.ts';
  import ConflictChoice from './ConflictChoice.svelte';
  import SettingLink from './SettingLink.svelte';

  interface Props {
    notices?: Notice[];
    /** Why there is nothing to show. */
    failure?: Pick<Failure, 'message' | 'setting'>;
    /** Whether a conflict of the open work can be allowed here. */
    offersChoice?: boolean;
  }
  const { notices = [], failure, offersChoice = false }: Props = $props();

  const lines = $derived([
    ...(failure
      ? [
          {
            text: failure.message,
            whole: failure.message,
            setting: settingAtFault(failure),
            isNote: false,
            conflict: undefined,
          },
        ]
      : []),
    // The folder is left to the tooltip.
    ...notices.map((notice) => ({
      text: sentenceOf({ ...notice, file: notice.file?.replace(/^\/[^:]*\//, '') }),
      whole: sentenceOf(notice),
      setting: notice.setting,
      isNote: notice.severity === 'note',
      conflict: notice.severity === 'conflict' ? notice : undefined,
    })),
  ]);
</script>

{#if lines.length > 0}
  <ul aria-label="Warnings" class={{ notes: lines.every(({ isNote }) => isNote) }}>
    {#each lines as { text, whole, setting, isNote, conflict }, index (index)}
      <li title={whole} class={{ conflict }}>
        {#if isNote}<Info size={14} />{:else}<TriangleAlert size={14} />{/if}
        <span>
          {text}
          <SettingLink {setting} />{#if conflict && offersChoice}<ConflictChoice {conflict} />{/if}
        </span>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    display: grid;
    gap: 6px;
    padding: 8px 14px;
    background: var(--warning-wash);
    color: var(--warning);
    font-size: 12px;
  }

  .notes {
    background: var(--accent-wash);
    color: var(--text);
  }

  li {
    display: grid;
    grid-template-columns: 14px 1fr;
    gap: 7px;
    overflow-wrap: anywhere;
  }

  .conflict {
    color: var(--danger);
  }

  li :global(svg) {
    margin-top: 2px;
  }
</style>
