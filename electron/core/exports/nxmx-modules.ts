// A detector's place as NeXus transformations: its motions, its groups and its modules, each depending on the one before.
import type { Motion } from '../../model/geometry/geometry.ts';
import { lengthOf, scaled, stepped, unit, type Vector } from '../../model/geometry/vector.ts';
import type { Panel } from '../base/native/geometry.ts';
import type { Hdf5Tree } from './hdf5-tree.ts';
import { groupTree, mcStas, type ExportedPanel } from './panels.ts';

const from = (origin: Vector, point: Vector): Vector => stepped(point, origin, -1, origin, 0);
const plainName = (name: string): string => name.replace(/.*\//, '').replace(/\W+/g, '_');

function addTranslation(group: Hdf5Tree, name: string, by: Vector, dependsOn: string, more = {}): string {
  const length = lengthOf(by);
  const vector = length > 0 ? mcStas(scaled(by, 1 / length)) : [0, 0, 1];
  const attributes = { transformation_type: 'translation', vector, offset: [0, 0, 0], depends_on: dependsOn };
  group.numbers(name, length, { ...attributes, units: 'm', offset_units: 'm', ...more });
  return `${group.path}/${name}`;
}

/** Each holds how far it has moved the detector. The last motion carries all others, so it comes first. */
function addMotions(transformations: Hdf5Tree, motions: Motion[]): string {
  return motions.reduceRight((dependsOn, { kind, value, axis, scale, zero = 0, position }, index) => {
    const [name, amount] = [`${kind}${index + 1}_${plainName(value)}`, scale * ((position ?? zero) - zero)];
    transformations.numbers(name, kind === 'arm' ? (amount * 180) / Math.PI : amount, {
      ...{ transformation_type: kind === 'arm' ? 'rotation' : 'translation', units: kind === 'arm' ? 'deg' : 'm' },
      ...{ vector: mcStas(unit(axis)), offset: [0, 0, 0], offset_units: 'm', depends_on: dependsOn, long_name: value },
    });
    return `${transformations.path}/${name}`;
  }, '.');
}

/** The tilts lie in each module's own directions, which every reader follows. The panels are as with no motion. */
export function addModules(detector: Hdf5Tree, panels: ExportedPanel[], plane: Panel, motions: Motion[]): void {
  const transformations = detector.group('transformations', 'NXtransformations');
  const foot = scaled(plane.normal, plane.distance);
  const whole = {
    origin: foot,
    path: addTranslation(transformations, 'distance', foot, addMotions(transformations, motions)),
  };
  detector.texts({ depends_on: whole.path });
  const holders = new Map<string | undefined, typeof whole>();
  groupTree(panels).forEach(({ name, parent, origin }, index) => {
    const outer = holders.get(parent) ?? whole;
    const own = `group${index + 1}_${plainName(name)}`;
    holders.set(name, {
      origin,
      path: addTranslation(transformations, own, from(outer.origin, origin), outer.path, { equipment_component: name }),
    });
  });
  panels.forEach((panel, index) => {
    // Readers take the modules in the order of their names.
    const name = `module${panels.length > 1 ? String(index).padStart(String(panels.length - 1).length, '0') : ''}`;
    const [module, outer] = [detector.group(name, 'NXdetector_module'), holders.get(panel.groups.at(-1)) ?? whole];
    module.integers('data_origin', [panel.top, panel.left]);
    module.integers('data_size', [panel.height, panel.width]);
    const offset = addTranslation(module, 'module_offset', from(outer.origin, panel.corner), outer.path);
    addTranslation(module, 'fast_pixel_direction', panel.columnStep, offset);
    addTranslation(module, 'slow_pixel_direction', panel.rowStep, offset);
  });
}
