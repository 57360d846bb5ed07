import type { PlotSeries } from './model.ts';

/** A canvas cannot use the theme's CSS variables, so plots have the same colours here. */
export interface Palette {
  surface: string;
  text: string;
  grid: string;
  marker: string;
  strongMarker: string;
  series: string[];
}

export const palettes: Record<'light' | 'dark', Palette> = {
  light: {
    surface: '#ffffff',
    text: '#566273',
    grid: '#e7ebf0',
    marker: '#9aa5b4',
    strongMarker: '#c2410c',
    series: ['#0b64c0', '#c2410c', '#16743f', '#8e3fb8', '#a16207', '#0e7f8c', '#be185d', '#566273'],
  },
  dark: {
    surface: '#1a1f28',
    text: '#9ba7b8',
    grid: '#262d39',
    marker: '#5d6c82',
    strongMarker: '#ffa45c',
    series: ['#62b0ff', '#ffa45c', '#5fd392', '#cf9bff', '#f3c566', '#4fd6e0', '#ff8fbd', '#aeb7c3'],
  },
};

export function colourOf({ series }: Palette, { colour }: PlotSeries, index: number): string {
  return series[(colour ?? index) % series.length] ?? '#888888';
}

export const plotFont = (pixels: number): string => `${pixels}px "Inter Variable", sans-serif`;
