// A folder says where its code may run, and these rules hold it to that.
const only = (from, allowed) => ({
  name: `${from.replace('/', '-')}-imports`,
  severity: 'error',
  from: { path: `^${from}/` },
  to: { path: '^(electron|renderer|test|build)/', pathNot: `^(${[from, ...allowed].join('|')})/` },
});
const forbid = (name, from, to) => ({ name, severity: 'error', from: { path: from }, to });

module.exports = {
  forbidden: [
    only('electron/contract', []),
    only('electron/core', ['electron/contract']),
    only('electron/engine', ['electron/contract', 'electron/core']),
    only('electron/cli', ['electron/contract', 'electron/core']),
    only('electron/main', ['electron/contract', 'electron/core']),
    only('electron/preload', ['electron/contract']),
    only('renderer', ['electron/contract']),
    forbid('electron-only-in-main-and-preload', '^(renderer|electron/(contract|core|cli|engine))/', {
      path: '^node_modules/electron/',
    }),
    forbid('no-node-in-the-page', '^(renderer|electron/(contract|preload))/', { dependencyTypes: ['core'] }),
    forbid('no-native-module-in-main', '^electron/main/', { path: '^electron/core/native/addon', reachable: true }),
    forbid('no-cycles', '^(electron|renderer)/', { circular: true }),
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
