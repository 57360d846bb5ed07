#!/bin/sh
# The `fiducial` command in a checkout. It runs on Electron's Node.js, which the database library needs.
root=$(cd "$(dirname "$0")/.." && pwd)
runtime=${ELECTRON_OVERRIDE_DIST_PATH:-$root/node_modules/electron/dist}/electron
if [ ! -x "$runtime" ] || [ ! -f "$root/out/main/cli.js" ]; then
  echo "fiducial: not built yet. Run 'npm run setup' first." >&2
  exit 1
fi
# npm moves to the checkout, but relative paths mean the folder in which the user typed the command.
if [ "$npm_lifecycle_event" = fiducial ]; then cd "$INIT_CWD" || exit 1; fi
ELECTRON_RUN_AS_NODE=1 exec "$runtime" "$root/out/main/cli.js" "$@"
