<script lang="ts">
  import { workspace } from '../workspace/workspace.svelte.ts';
  import StandingBadge from './StandingBadge.svelte';
  import { jointStanding, resultsOnShow } from './caveats.ts';

  const { work } = $derived(workspace);
</script>

<!-- For a plot that rests on the work's geometry and maps. -->
<StandingBadge standing={work && jointStanding(resultsOnShow(work), work.recipe)} />
