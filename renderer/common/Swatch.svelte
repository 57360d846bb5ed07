<script lang="ts">
  const { colour }: { colour: string } = $props();
</script>

<span style:background={colour}></span>

<style>
  span {
    display: inline-block;
    flex: none;
    width: 10px;
    height: 10px;
    margin-right: 6px;
    border-radius: 2px;
    box-shadow: 0 0 0 1px rgb(128 128 128 / 0.5);
  }
</style>
