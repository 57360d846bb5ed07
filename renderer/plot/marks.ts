// What uPlot does not draw by itself: error bars, bands and markers.
import uPlot from 'uplot';
import { isDrawable, type Axis, type PlotData, type PlotSeries } from './model.ts';
import { plotFont, type Palette } from './palette.ts';

function withinPlot({ ctx, bbox }: uPlot, draw: (context: CanvasRenderingContext2D) => void): void {
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  ctx.lineWidth = uPlot.pxRatio;
  ctx.setLineDash([]);
  draw(ctx);
  ctx.restore();
}

export function drawPointsAndErrors(chart: uPlot, series: PlotSeries, axis: Axis, colour: string): void {
  const { x, y, sigma, kind } = series;
  const arePoints = kind === 'points';
  if (!arePoints && !sigma) return;
  const bottom = chart.bbox.top + chart.bbox.height;
  const height = (value: number): number => (isDrawable(value, axis) ? chart.valToPos(value, 'y', true) : bottom);
  const radius = (x.length > 400 ? 1.25 : 2.5) * uPlot.pxRatio;
  const [dots, bars] = [new Path2D(), new Path2D()];
  for (let i = 0; i < x.length; i++) {
    const [at = NaN, value = NaN, error = NaN] = [x[i], y[i], sigma?.[i]];
    if (!Number.isFinite(at) || !isDrawable(value, axis)) continue;
    const left = chart.valToPos(at, 'x', true);
    if (arePoints) {
      dots.moveTo(left + radius, height(value));
      dots.arc(left, height(value), radius, 0, 2 * Math.PI);
    }
    if (!Number.isFinite(error)) continue;
    const step = Math.abs(chart.valToPos(x[i + 1] ?? x[i - 1] ?? at, 'x', true) - left);
    const width = arePoints ? uPlot.pxRatio : step;
    bars.rect(left - width / 2, height(value + error), width, height(value - error) - height(value + error));
  }
  withinPlot(chart, (context) => {
    context.fillStyle = colour;
    context.fill(dots);
    context.globalAlpha = arePoints ? 0.7 : 0.22;
    context.fill(bars);
  });
}

export function drawImage(chart: uPlot, { image, x, y }: PlotData): void {
  if (!image || !x.range || !y.range) return;
  const [left, right] = [chart.valToPos(x.range[0], 'x', true), chart.valToPos(x.range[1], 'x', true)];
  const [bottom, top] = [chart.valToPos(y.range[0], 'y', true), chart.valToPos(y.range[1], 'y', true)];
  withinPlot(chart, (context) => {
    context.imageSmoothingEnabled = right - left < image.source.width || bottom - top < image.source.height;
    context.drawImage(image.source, left, top, right - left, bottom - top);
  });
}

/** A label that would run into the last one is left out. */
export function drawMarkers(chart: uPlot, { markers = [], image }: PlotData, theme: Palette): void {
  const palette = image ? { marker: '#3df5ff', strongMarker: '#ffffff', text: '#ffffff', surface: '#0b0e13' } : theme;
  const { top, height } = chart.bbox;
  const gap = 3 * uPlot.pxRatio;
  withinPlot(chart, (context) => {
    Object.assign(context, { font: plotFont(10 * uPlot.pxRatio), textAlign: 'left', textBaseline: 'top' });
    const placed = markers.map((marker) => ({ ...marker, left: Math.round(chart.valToPos(marker.x, 'x', true)) }));
    for (const { left, strong } of placed) {
      context.fillStyle = strong ? palette.strongMarker : palette.marker;
      // Dashes leave an image's own lines in sight.
      const [dash, pitch] = image ? [2 * gap, 6 * gap] : [height, Infinity];
      for (let y = top; y < top + height; y += pitch) context.fillRect(left, y, uPlot.pxRatio, dash);
    }
    let freeFrom = -Infinity;
    for (const { left, label, strong } of placed.sort((a, b) => a.left - b.left)) {
      if (!label || left < freeFrom) continue;
      const { width } = context.measureText(label);
      // Cut short by the plot's edge, 444 would read as 44.
      if (left + gap + width > chart.bbox.left + chart.bbox.width) continue;
      context.fillStyle = palette.surface;
      context.fillRect(left + uPlot.pxRatio, top, width + gap, 5 * gap);
      context.fillStyle = strong ? palette.strongMarker : palette.text;
      context.fillText(label, left + gap, top + gap);
      freeFrom = left + width + 2 * gap;
    }
  });
}
