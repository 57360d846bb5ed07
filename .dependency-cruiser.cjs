// A folder says where its code may run, and these rules hold it to that.
const only = (from, allowed) => ({
  name: `${from.replace('/', '-')}-imports`,
  severity: 'error',
  from: { path: `^${from}/` },
  to: { path: '^(electron|renderer|test|build)/', pathNot: `^(${[from, ...allowed].join('|')})/` },
});
const forbid = (name, from, to) => ({ name, severity: 'error', from: { path: from }, to });

// A folder of the core imports only those before it, so there is no cycle among them.
const coreLayers = [
  ...['base/native', 'base/files', 'base'],
  ...['frames/formats', 'frames/formats/hdf5', 'frames/formats/sls', 'frames/series', 'frames/values', 'frames'],
  ...['instrument/catalogue', 'instrument', 'instrument/distortion', 'instrument/placement'],
  ...['instrument/files', 'instrument/files/geometry', 'site'],
  ...['correct/painting', 'correct/opening', 'correct/history', 'correct/corrections', 'correct/masks', 'correct'],
  'parts',
  ...['analysis/statistics', 'analysis/maps', 'analysis/warp', 'analysis/integration', 'analysis/hole-grid'],
  ...['analysis/calibration/rings', 'analysis/calibration/search', 'analysis/calibration'],
  ...['analysis/calibration/joint', 'analysis'],
  ...['exports', 'view', 'demo', 'jobs', 'cluster', 'runs/migrations', 'runs', 'runs/report', 'doctor'],
];
const filesIn = (folders) => folders.map((folder) => `^electron/core/${folder}/[^/]+$`);
const layer = (folder, index) =>
  forbid(`layer-${folder.replaceAll('/', '-')}`, filesIn([folder]), {
    path: '^electron/core/',
    pathNot: filesIn(coreLayers.slice(0, index + 1)),
  });

const shared = ['electron/model', 'electron/contract'];

module.exports = {
  forbidden: [
    only('electron/model', []),
    only('electron/contract', ['electron/model']),
    only('electron/core', shared),
    only('electron/engine', [...shared, 'electron/core']),
    only('electron/cli', [...shared, 'electron/core']),
    only('electron/main', [...shared, 'electron/core']),
    only('electron/preload', shared),
    only('renderer', shared),
    ...coreLayers.map(layer),
    forbid('every-folder-has-a-layer', '^electron/', { path: '^electron/core/', pathNot: filesIn(coreLayers) }),
    forbid('electron-only-in-main-and-preload', '^(renderer|electron/(model|contract|core|cli|engine))/', {
      path: '^node_modules/electron/',
    }),
    forbid('no-node-in-the-page', '^(renderer|electron/(model|contract|preload))/', { dependencyTypes: ['core'] }),
    forbid('no-native-module-in-main', '^electron/main/', {
      path: '^electron/core/base/native/addon',
      reachable: true,
    }),
    forbid('no-cycles', '^(electron|renderer)/', { circular: true }),
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
