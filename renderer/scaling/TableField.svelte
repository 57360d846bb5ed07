<script lang="ts">
  import type { Recipe } from '../../electron/model/recipe.ts';
  import FileField from '../common/FileField.svelte';
  import { chooseInput } from '../workspace/choose-input.svelte.ts';
  import { workspace } from '../workspace/workspace.svelte.ts';
  import { tableQuestion } from './frame-values.svelte.ts';

  const { recipe }: { recipe: Recipe } = $props();

  const load = (): Promise<void> =>
    chooseInput(tableQuestion, ({ file }) => workspace.editIfUsable(() => ({ values: { table: file } })));
</script>

<FileField
  noun="table"
  file={recipe.values.table}
  choose={load}
  remove={() => workspace.edit({ values: { table: null } })}
/>
