<script lang="ts">
  import { formatNumber } from '../common/format.ts';
  import { camera } from './camera.svelte.ts';
  import { display } from './display.svelte.ts';

  const share = $derived(display.split ?? 0.5);
  const own = $derived(display.picture.answer?.result.rawLimits);
  const moveTo = (to: number): number => (display.split = Math.max(0, Math.min(1, to)));

  function onpointermove({ currentTarget, pointerId, clientX }: PointerEvent & { currentTarget: HTMLElement }): void {
    const { left = 0 } = currentTarget.parentElement?.getBoundingClientRect() ?? {};
    if (currentTarget.hasPointerCapture(pointerId)) moveTo((clientX - left) / camera.width);
  }

  function onkeydown({ key }: KeyboardEvent): void {
    if (key === 'ArrowLeft' || key === 'ArrowRight') moveTo(share + (key === 'ArrowLeft' ? -0.05 : 0.05));
  }
</script>

<div
  role="slider"
  tabindex="0"
  aria-label="Divider between raw and corrected"
  aria-valuenow={Math.round(100 * share)}
  style:left="{100 * share}%"
  onpointerdown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
  {onpointermove}
  {onkeydown}
>
  <span class="before">
    Raw{own ? `, on its own scale: ${own.map((limit) => formatNumber(limit, 3)).join(' to ')} ADU` : ''}
  </span>
  <span class="after">Corrected</span>
</div>

<style>
  div {
    position: absolute;
    top: 0;
    bottom: 0;
    width: 14px;
    margin-left: -7px;
    background:
      radial-gradient(circle closest-side, #fff 85%, transparent) center / 14px 14px no-repeat,
      linear-gradient(#fff 0 0) center / 2px 100% no-repeat;
    cursor: ew-resize;
    user-select: none;
    touch-action: none;
  }

  span {
    position: absolute;
    bottom: 18px;
    padding: 1px 8px;
    border-radius: var(--radius);
    background: var(--surface);
    font-size: 12px;
  }

  .before {
    right: 14px;
  }

  .after {
    left: 14px;
  }

  .before {
    white-space: nowrap;
  }
</style>
