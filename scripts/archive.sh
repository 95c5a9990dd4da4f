# shellcheck shell=bash disable=SC2154  # common.sh sets root and build.
# Packs the program with every library that it loads, and their licences. For scripts/package.

# cached NAME: its value in CMake's cache.
cached() {
  sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

# owner_of FILE: the Debian package, which may list it under /lib or /usr/lib.
owner_of() {
  local real
  real=$(realpath "$1")
  dpkg-query --search "*${real#/usr}" | sed -n '/^diversion /!{s/:.*//p;q}'
}

# credit TOP WHAT PACKAGE: copies the package's licence, and lists it with the source that it was built from.
credit() {
  cp -L "/usr/share/doc/$3/copyright" "$1/licences/$3.txt"
  printf '%-34s %-42s %s\n' "$2" "licences/$3.txt" "$(dpkg-query -W -f '${source:Package}=${source:Version}\n' "$3" | sed -n 1p)" \
    >>"$1/LIBRARIES.txt"
}

# add_libraries TOP: into lib, but for the C library's own files, which serve only old-linux/runner.
add_libraries() {
  local top=$1 library package folder
  env -u LD_LIBRARY_PATH ldd "$build/runner" | sed -nE 's|^[^/]*(/.*) \(0x.*|\1|p' | while read -r library; do
    package=$(owner_of "$library")
    folder=lib
    if [ "$package" = libc6 ]; then folder=old-linux; fi
    cp -L "$library" "$top/$folder/"
    # A library with a search path of its own would not follow the program's.
    if [ "$folder" = lib ] && [ -n "$(patchelf --print-rpath "$library")" ]; then
      patchelf --remove-rpath "$top/lib/${library##*/}"
    fi
    credit "$top" "$folder/${library##*/}" "$package"
  done
  # RPATH, unlike RUNPATH, holds for the libraries' libraries too, and comes before the LD_LIBRARY_PATH that a
  # cluster's modules set.
  # shellcheck disable=SC2016  # The loader expands it.
  patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$top/bin/runner"

  cp -r "$(dpkg-query --listfiles libc6 | grep "$(uname -m).*/gconv$")" "$top/old-linux/"
  credit "$top" old-linux/gconv libc6
  install -m 755 "$root/scripts/old-linux-runner" "$top/old-linux/runner"
}

# pack_archive FOLDER
pack_archive() {
  local name package
  name=moviola-$(cached CMAKE_PROJECT_VERSION)-linux-$(uname -m)
  local top=$1/archive/$name
  rm -rf "$1/archive"
  mkdir -p "$top"/{lib,old-linux,licences}
  cmake --install "$build" --component program --prefix "$top" --strip >/dev/null
  cp -rL /usr/share/common-licenses "$top/licences/"
  cat >"$top/LIBRARIES.txt" <<END
Moviola's manual and its own licence are in share/doc/moviola.
bin/runner needs $(getconf GNU_LIBC_VERSION) or later; old-linux/runner starts it with the one in that folder.

These libraries are from $(sed -n 's/^PRETTY_NAME=//p' /etc/os-release | tr -d '"'), and each can be replaced by another build of it.
Each line gives a library, its licence, and its source as "apt-get source" takes it. Where a licence refers to
/usr/share/common-licenses, see licences/common-licenses.

END
  add_libraries "$top"
  for package in $(packages_of build | grep -e '-dev$'); do credit "$top" "headers, in bin/runner" "$package"; done
  tar --create --gzip --file "$1/$name.tar.gz" --directory "$1/archive" --sort=name --owner=0 --group=0 \
    --mode=a+rX "$name"
  rm -r "$1/archive"
  echo "Made $1/$name.tar.gz" >&2
}
