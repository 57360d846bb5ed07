import Brush from '@lucide/svelte/icons/brush';
import Circle from '@lucide/svelte/icons/circle';
import Eraser from '@lucide/svelte/icons/eraser';
import MousePointer from '@lucide/svelte/icons/mouse-pointer-2';
import PaintBucket from '@lucide/svelte/icons/paint-bucket';
import Pentagon from '@lucide/svelte/icons/pentagon';
import Rainbow from '@lucide/svelte/icons/rainbow';
import Slash from '@lucide/svelte/icons/slash';
import Square from '@lucide/svelte/icons/square';

export const modes = {
  select: {
    name: 'Select',
    key: 'v',
    icon: MousePointer,
    hint: 'Drag a shape to move it, or its handles to reshape it. Drag elsewhere to pan.',
  },
  rectangle: {
    name: 'Rectangle',
    key: 'r',
    icon: Square,
    hint: 'Drag from corner to corner. Shift makes a square; the right button pans.',
  },
  ellipse: {
    name: 'Ellipse',
    key: 'o',
    icon: Circle,
    hint: 'Drag out the box around it. Shift makes a circle; the right button pans.',
  },
  polygon: {
    name: 'Polygon',
    key: 'p',
    icon: Pentagon,
    hint: 'Click each corner, then double-click or press Enter. Escape starts again.',
  },
  line: { name: 'Line', key: 'l', icon: Slash, hint: 'Drag from end to end. Shift keeps it level or upright.' },
  sector: {
    name: 'Sector',
    key: 'a',
    icon: Rainbow,
    hint: "Drag round the beam, or without a geometry the image's middle. Shift makes a whole ring.",
  },
  stroke: { name: 'Brush', key: 'b', icon: Brush, hint: 'Paint over what is bad. Each stroke stays editable.' },
  eraser: { name: 'Eraser', key: 'e', icon: Eraser, hint: "Frees any pixel but the detector's own gaps and mask." },
  beamstop: {
    name: 'Beamstop',
    key: 'f',
    icon: PaintBucket,
    hint: 'Click inside the shadow. Its outline becomes a polygon.',
  },
};
export type Mode = keyof typeof modes;
