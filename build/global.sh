#!/bin/sh
# The `fiducial` of `npm install -g`. npm's folder may be root's, so each user builds a copy on first use.
installed=$(dirname "$(dirname "$(readlink -f "$0")")")
copy=${XDG_CACHE_HOME:-$HOME/.cache}/fiducial/build-$(printf %s "$installed" | cksum | cut -d ' ' -f 1)
# npm writes this file anew at each installation.
wanted=$(stat -c '%i %z' "$installed/package.json")
. "$installed/build/package/opens-window.sh"

is_current() {
  [ "$(cat "$copy/out/installed" 2>/dev/null)" = "$wanted" ]
}

set_up() (
  set -e
  mkdir -p "$copy/out"
  cd "$copy"
  exec 9>out/lock
  flock 9
  is_current && exit
  echo "fiducial: setting itself up in $copy. This takes some minutes, once."
  find . -mindepth 1 -maxdepth 1 ! -name out ! -name node_modules -exec rm -rf {} +
  find "$installed" -mindepth 1 -maxdepth 1 ! -name out ! -name node_modules ! -name .git -exec cp -R -t . {} +
  node build/run.js setup
  echo "$wanted" >out/installed
)

if ! is_current; then
  # The command's own input and output stay untouched.
  set_up </dev/null >&2
  is_current || exit 1
fi
opens_window "$@" || exec sh "$copy/build/fiducial.sh" "$@"
[ "${1-}" != window ] || shift
export INIT_CWD="$PWD"
cd "$copy" && exec node build/run.js start "$@"
