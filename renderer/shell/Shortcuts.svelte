<script lang="ts">
  import { commandList, type MenuCommand } from '../../electron/contract/commands.ts';
  import { capitalised } from '../../electron/model/text/words.ts';
  import Dialog from '../common/Dialog.svelte';
  import { modes } from '../mask/modes.ts';

  const { onclose }: { onclose: () => void } = $props();

  const plain = (label: string): string => capitalised(label.replace(/[&…]/g, '').toLowerCase()).replace('png', 'PNG');
  const groups: Record<string, string[][]> = {
    Anywhere: Object.values<MenuCommand>(commandList).flatMap(({ label, keys }) =>
      keys ? [[plain(label), keys]] : [],
    ),
    'On the image': [
      ['Zoom', 'Wheel, + and −'],
      ['Pan', 'Drag, arrows'],
      ['Pan with a tool', 'Right drag'],
      ['Fit the image', '0'],
      ['Inspect a pixel', 'Click, Enter'],
      ['Cancel or leave a tool', 'Escape'],
    ],
    'On the image, in Mask': [
      ...Object.values(modes).map(({ name, key }) => [name, key.toUpperCase()]),
      ['Switch to unmasking', 'U'],
      ['Brush or line width', '[ and ]'],
      ['Move the shape', 'Arrows'],
      ['Delete the shape', 'Delete'],
    ],
  };
</script>

<Dialog title="Keyboard shortcuts" width={760} {onclose}>
  <div>
    {#each Object.entries(groups) as [title, rows] (title)}
      <h3>{title}</h3>
      <dl>
        {#each rows as [name, keys] (name)}<dt>{name}</dt>
          <dd><kbd>{keys}</kbd></dd>{/each}
      </dl>
    {/each}
  </div>
</Dialog>

<style>
  div {
    columns: 2;
    column-gap: 40px;
  }

  h3 {
    margin-bottom: 6px;
    font-size: 13px;
    break-after: avoid;
  }

  dl {
    margin-bottom: 14px;
    break-inside: avoid;
  }

  kbd {
    font: inherit;
  }
</style>
