<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import IconButton from '../common/IconButton.svelte';

  interface Props {
    name: string;
    place: number;
    count: number;
    /** Gets the change of order, to apply to each list that has an item for every row. */
    reorder: (swapped: <Item>(items: Item[]) => Item[]) => void;
  }
  const { name, place, count, reorder }: Props = $props();

  const swap = (upper: number): void =>
    reorder((items) => items.toSpliced(upper, 2, ...items.slice(upper, upper + 2).reverse()));
</script>

<IconButton label="Move {name} up" icon={ArrowUp} disabled={place === 0} onclick={() => swap(place - 1)} />
<IconButton label="Move {name} down" icon={ArrowDown} disabled={place === count - 1} onclick={() => swap(place)} />
