# shellcheck shell=bash
# What the scripts share: installing packages, and building. Everything here prints to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${MOVIOLA_BUILD:-$root/build}

# install_packages SET...: installs the missing packages of those sets of packages.txt.
install_packages() {
  local wanted missing
  mapfile -t wanted < <(for set in "$@"; do awk -v set="$set" '$1 == set { print $2 }' "$root/scripts/packages.txt"; done)
  if ! command -v apt-get >/dev/null; then
    [ -e "$build/build.ninja" ] ||
      echo "This is not Debian or Ubuntu. The build needs your system's versions of: ${wanted[*]}" >&2
    return
  fi
  mapfile -t missing < <(printf '%s\n' "${wanted[@]}" |
    grep -vxFf <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null | sed -n 's/^installed //p'))
  [ ${#missing[@]} -gt 0 ] || return 0
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# configure [CMAKE OPTION]...

configure() {
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING "$@" >&2
}

# compile TARGET: silent when there is nothing to do. Ninja's own default of more jobs than cores needs more memory.
compile() {
  cmake --build "$build" --parallel "$(nproc)" --target "$1" |
    { grep --line-buffered -vE 'Re-checking globbed|moviola_version|no work to do' || true; } >&2
}
