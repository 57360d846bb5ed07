<script lang="ts">
  import { formatNumber, formatTick } from '../common/format.ts';
  import { barsPath, roundValueAtShare, shareOfValue, ticksNear, valueAtShare, type Handle } from './histogram.ts';

  interface Props {
    label: string;
    unit?: string;
    /** One more than there are counts, ascending. */
    edges: ArrayLike<number>;
    counts: ArrayLike<number>;
    /** In ascending order. They cannot be moved past one another. */
    handles?: Handle[];
    /** Values run upwards, and the histogram fills its parent's height. */
    vertical?: boolean;
    /** A CSS background for a strip along the axis. */
    strip?: string;
  }
  const { label, unit = '', edges, counts, handles = [], vertical = false, strip }: Props = $props();

  let area: HTMLElement;
  /** The bins stay as they were during a drag, even if what is dragged changes them. */
  let held = $state.raw<{ index: number; edges: ArrayLike<number>; counts: ArrayLike<number> }>();
  const bins = $derived(held ?? { edges, counts });
  const shares = $derived(handles.map(({ value }) => shareOfValue(bins.edges, value)));
  const ticks = $derived(ticksNear(bins.edges, vertical ? [0.1, 0.3, 0.5, 0.7, 0.9] : [0.12, 0.5, 0.85]));

  function shareAt({ clientX, clientY }: PointerEvent): number {
    const { left, bottom, width, height } = area.getBoundingClientRect();
    return vertical ? (bottom - clientY) / height : (clientX - left) / width;
  }

  function move(index: number, share: number): void {
    const value = roundValueAtShare(bins.edges, Math.max(0, Math.min(1, share)));
    const isInOrder =
      value > (handles[index - 1]?.value ?? -Infinity) && value < (handles[index + 1]?.value ?? Infinity);
    if (isInOrder && value !== handles[index]?.value) handles[index]?.set(value);
  }

  function onpointerdown(event: PointerEvent): void {
    if (event.button !== 0 || handles.length === 0) return;
    const distances = shares.map((share) => Math.abs(share - shareAt(event)));
    const nearest = Math.min(...distances);
    const isAbove = shareAt(event) > (shares[distances.indexOf(nearest)] ?? 0);
    held = { index: isAbove ? distances.lastIndexOf(nearest) : distances.indexOf(nearest), edges, counts };
    area.setPointerCapture(event.pointerId);
  }

  const keySteps: Partial<Record<string, number>> = {
    ...{ ArrowRight: 0.01, ArrowUp: 0.01, PageUp: 0.1, End: 1 },
    ...{ ArrowLeft: -0.01, ArrowDown: -0.01, PageDown: -0.1, Home: -1 },
  };

  function nudge(index: number, event: KeyboardEvent): void {
    const step = keySteps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    move(index, (shares[index] ?? 0) + step);
  }
</script>

<div class={['histogram', vertical ? 'vertical' : 'horizontal']} role="group" aria-label={label}>
  <div
    class={['area', { movable: handles.length > 0 }]}
    role="presentation"
    bind:this={area}
    {onpointerdown}
    onpointermove={(event) => held && move(held.index, shareAt(event))}
    onlostpointercapture={() => (held = undefined)}
  >
    {#if strip}<div class="strip" style:background={strip}></div>{/if}
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      <path d={barsPath(bins.counts, vertical)} />
    </svg>
    {#each handles as handle, index (index)}
      {const at = $derived(`${100 * (shares[index] ?? 0)}%`)}
      {#if handle.rejects}<div class="dimmed {handle.rejects}" style:--at={at}></div>{/if}
      <div
        class="handle"
        role="slider"
        tabindex="0"
        title="{handle.label}: {formatNumber(handle.value)} {unit}"
        aria-label={handle.label}
        aria-orientation={vertical ? 'vertical' : 'horizontal'}
        aria-valuemin={Math.min(handle.value, valueAtShare(bins.edges, 0))}
        aria-valuemax={Math.max(handle.value, valueAtShare(bins.edges, 1))}
        aria-valuenow={handle.value}
        style:--at={at}
        onkeydown={(event) => nudge(index, event)}
      ></div>
    {/each}
  </div>
  <div class="ticks hint" aria-hidden="true">
    {#each ticks as { value, share }, index (value)}
      <span style:--at="{100 * share}%">
        {formatTick(value)}
        {index === ticks.length - 1 && !vertical ? unit : ''}
      </span>
    {/each}
  </div>
</div>

<style>
  .histogram,
  .area {
    display: flex;
  }

  .area {
    position: relative;
    touch-action: none;
    user-select: none;
  }

  svg {
    flex: 1;
    min-width: 0;
    min-height: 0;
    fill: var(--muted);
  }

  .ticks {
    position: relative;
    font-size: 11px;
    white-space: nowrap;
  }

  .ticks span,
  .dimmed,
  .handle,
  .handle::before,
  .handle::after {
    position: absolute;
  }

  .dimmed {
    inset: 0;
    background: color-mix(in srgb, var(--danger) 16%, transparent);
  }

  .handle::before,
  .handle::after {
    inset: 0;
    margin: auto;
    border-radius: 3px;
    background: var(--accent);
    content: '';
  }

  .horizontal {
    flex-direction: column;

    .area {
      flex-direction: column-reverse;
      height: var(--histogram-height, clamp(52px, 18vh - 72px, 110px));
      border-radius: 3px;
      background: var(--sunken);
    }

    .movable {
      cursor: ew-resize;
    }

    .strip {
      height: 8px;
    }

    .ticks {
      height: 16px;
    }

    .ticks span {
      left: var(--at);
      translate: -50%;
    }

    .below {
      right: calc(100% - var(--at));
    }

    .above {
      left: var(--at);
    }

    .handle {
      inset: 0 auto 0 calc(var(--at) - 6px);
      width: 12px;
    }

    .handle::before {
      width: 2px;
    }

    .handle::after {
      width: 8px;
      height: 16px;
    }
  }

  .vertical {
    flex: 1;
    gap: 4px;
    min-height: 0;

    .area {
      flex: none;
      width: 40px;
    }

    .movable {
      cursor: ns-resize;
    }

    svg {
      height: 100%;
      opacity: 0.55;
    }

    .strip {
      width: 12px;
      margin-right: 2px;
      box-shadow: 0 0 0 1px var(--line);
    }

    .ticks span {
      bottom: var(--at);
      line-height: 0;
    }

    .below {
      top: calc(100% - var(--at));
    }

    .above {
      bottom: var(--at);
    }

    .handle {
      inset: auto 0 calc(var(--at) - 6px) -2px;
      height: 12px;
    }

    .handle::before {
      height: 2px;
    }

    .handle::after {
      width: 16px;
      height: 7px;
      margin-left: 0;
    }
  }
</style>
