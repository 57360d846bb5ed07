// What can be wrong with a detector's panels and groups, whatever the frames and the pose.
import type { Detector, DetectorPanel } from './detector.ts';

/** A panel that a PONI's plane places is one of that detector's modules. Both count from 1. */
export function nameOfPanel({ name, frame, group }: DetectorPanel, index: number): string {
  return name === null ? `${frame || group ? 'panel' : 'module'} ${index + 1}` : `panel “${name}”`;
}

function groupFault({ panels, groups }: Detector): string | undefined {
  const parents = new Map<string, string | null>();
  for (const { name, group } of groups) {
    if (parents.has(name)) return `has two groups named “${name}”`;
    parents.set(name, group);
  }
  const members = [
    ...panels.map((panel, index) => ({ member: nameOfPanel(panel, index), group: panel.group })),
    ...groups.map(({ name, group }) => ({ member: `group “${name}”`, group })),
  ];
  const orphan = members.find(({ group }) => group !== null && !parents.has(group));
  if (orphan) return `${orphan.member} is in the group “${orphan.group}”, which the detector does not have`;

  const rooted = new Set<string>();
  for (const { name } of groups) {
    const chain = new Set<string>();
    for (let link: string | null = name; link !== null && !rooted.has(link); link = parents.get(link) ?? null) {
      if (chain.has(link)) return `the group “${link}” lies within itself`;
      chain.add(link);
    }
    for (const link of chain) rooted.add(link);
  }
  return undefined;
}

type Rectangle = Pick<DetectorPanel, 'top' | 'left' | 'height' | 'width' | 'part'>;

export function overlap(a: Rectangle, b: Rectangle): boolean {
  const sharesRows = a.top < b.top + b.height && b.top < a.top + a.height;
  return a.part === b.part && sharesRows && a.left < b.left + b.width && b.left < a.left + a.width;
}

function panelFault({ panels, pixelSize }: Detector): string | undefined {
  for (const [index, panel] of panels.entries()) {
    const { pixels, height, width } = panel;
    if (pixels.kind === 'uneven' && (pixels.heights.length !== height || pixels.widths.length !== width)) {
      const sizes = `${pixels.heights.length} heights and ${pixels.widths.length} widths`;
      return `${nameOfPanel(panel, index)} has ${height} × ${width} pixels, but ${sizes}`;
    }
    if (pixels.kind === 'cylinder') {
      const size = pixels.size ?? pixelSize;
      const arc = pixels.along === 'rows' ? height * size[0] : width * size[1];
      if (arc > 2.001 * Math.PI * pixels.radius)
        return `${nameOfPanel(panel, index)} goes round its cylinder more than once`;
    }
    const first = panels.findIndex((other) => overlap(other, panel));
    const other = panels[first];
    if (other && first < index) {
      const pixel = `row ${Math.max(other.top, panel.top)}, column ${Math.max(other.left, panel.left)}`;
      return `${nameOfPanel(other, first)} and ${nameOfPanel(panel, index)} overlap in the array, from ${pixel}`;
    }
  }
  return undefined;
}

/** The first contradiction, in words that go on from the name of the detector's file. */
export const layoutFault = (detector: Detector): string | undefined => groupFault(detector) ?? panelFault(detector);
