// Every file in this folder, for Node's own runner, so that the kernels can be tested on a bare GPU host.
const files = import.meta.glob(['./*.ts', '!./all.ts']);
const only = process.env.FIDUCIAL_DEVICE_TESTS?.split(',');
for (const [path, load] of Object.entries(files)) if (!only || only.includes(path.slice(2, -3))) await load();
