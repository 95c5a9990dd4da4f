# shellcheck shell=bash
# What the scripts share: installing packages, and building. Everything here prints its news to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${MOVIOLA_BUILD:-$root/build}

# packages_of SET...: those of these sets of packages.txt, one a line.
packages_of() {
  local set
  for set in "$@"; do awk -v set="$set" '$1 == set { print $2 }' "$root/scripts/packages.txt"; done
}

# not_installed PACKAGE...
not_installed() {
  printf '%s\n' "$@" |
    grep -vxFf <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null | sed -n 's/^installed //p') || true
}

# apt_get ARGUMENT...
apt_get() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -y -qq --no-install-recommends "$@" >&2
}

# install_packages SET...: installs what is missing of those sets. Where it cannot, it goes on: the libraries may
# have come another way, and CMake names those that have not.
install_packages() {
  local wanted missing
  mapfile -t wanted < <(packages_of "$@")
  if ! command -v apt-get >/dev/null; then
    [ -e "$build/build.ninja" ] ||
      echo "This is not Debian or Ubuntu. The build needs your system's versions of: ${wanted[*]}" >&2
    return
  fi
  mapfile -t missing < <(not_installed "${wanted[@]}")
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  apt_get update || true  # One broken source should not keep the others from serving.
  apt_get install "${missing[@]}" ||
    echo "Could not install them. Without root's rights, use the archive: see docs/install.md" >&2
}

# install_offered SET: installs those of the set that are missing and that this system offers.
install_offered() {
  command -v apt-get >/dev/null || return 0
  local wanted package offered=()
  mapfile -t wanted < <(packages_of "$1")
  for package in $(not_installed "${wanted[@]}"); do
    if [[ $(LC_ALL=C apt-cache policy "$package") == *"Candidate: "[0-9]* ]]; then offered+=("$package"); fi
  done
  [ ${#offered[@]} -gt 0 ] || return 0
  echo "Installing ${offered[*]}" >&2
  apt_get install "${offered[@]}" || echo "Could not install them; the tests that need them will be skipped" >&2
}

# cpu_quota ROOT: as in src/run/execute/cores.cpp, which cannot serve before it is built.
cpu_quota() {
  local controllers name top quota period
  [ -r "$1/proc/self/cgroup" ] || return 0
  while IFS=: read -r _ controllers name; do
    case ,$controllers, in
      ,,) top=$1/sys/fs/cgroup ;;
      *,cpu,*) top=$1/sys/fs/cgroup/cpu ;;
      *) continue ;;
    esac
    while true; do
      read -r quota period < <(cat "$top$name"/cpu.{max,cfs_quota_us,cfs_period_us} 2>/dev/null | tr '\n' ' ') || true
      if [[ $quota == [1-9]* ]]; then echo $(((quota + period - 1) / period)); fi
      [[ $name == */* ]] || break
      name=${name%/*}
    done
  done <"$1/proc/self/cgroup" | sort -n | sed -n 1p
}

# usable_cores: those that this process is bound to, within a container's quota.
usable_cores() {
  { env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc && cpu_quota /; } | sort -n | sed -n 1p
}

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(usable_cores)}

# configure [CMAKE OPTION]...
configure() {
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING "$@" >&2
}

# compile TARGET: silent when there is nothing to do. Ninja's own default of more jobs than cores needs more memory.
compile() {
  cmake --build "$build" --parallel "$jobs" --target "$1" |
    { grep --line-buffered -vE 'Re-checking globbed|moviola_version|no work to do' || true; } >&2
}
