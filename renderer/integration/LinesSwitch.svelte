<script lang="ts" module>
  /** Whether the calibrant's lines are drawn, in all of the integration's plots. */
  export const lines = $state({ areShown: true });
</script>

<button
  class="quiet"
  title="Where the calibrant's rings belong"
  aria-pressed={lines.areShown}
  onclick={() => (lines.areShown = !lines.areShown)}
>
  Lines
</button>
