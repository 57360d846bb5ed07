# Whether the words after `fiducial` ask for the window. Anything else is a command.
opens_window() {
  case ${1-window} in
    window) true ;;
    --json | --allow | --allow=* | --device | --device=* | --help | -h | --version | -V) false ;;
    # Chromium's switches
    -*) true ;;
    # No command's name has a dot or a slash.
    *[./]*) [ -e "${1%%::*}" ] ;;
    *) false ;;
  esac
}
