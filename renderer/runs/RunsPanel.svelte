<script lang="ts">
  import Section from '../common/Section.svelte';
  import RunList from './RunList.svelte';
</script>

<Section title="Saved runs">
  <p class="hint">A run keeps the series, mask, geometry and corrections as they were saved. Click one to reopen it.</p>
  <RunList />
</Section>
