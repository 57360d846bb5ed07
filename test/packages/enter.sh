#!/bin/sh
# enter.sh ROOT USER COMMAND...: runs a command in another system's root, which sees this machine's /tmp.
# A chroot would not do, since Linux gives it no user namespaces for Chromium's sandbox.
exec unshare --mount sh -ec '
  root=$1 user=$2 folder=$PWD
  shift 2
  mount --bind "$root" "$root"
  for shared in dev proc sys tmp; do mount --rbind /$shared "$root/$shared"; done
  cd "$root"
  /sbin/pivot_root . mnt
  cd "$folder"
  exec setpriv --reuid "$user" --regid "$user" --clear-groups "$@"
' sh "$@"
