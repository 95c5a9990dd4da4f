#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/paths.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

using testing::HasSubstr;

TEST(Archive, RunsFromAnyFolderOnItsOwnLibrariesAndHasTheirLicences) {
  const Workspace work;
  if (work.shell("command -v patchelf && dpkg-query --search libc.so.6").status != 0)
    GTEST_SKIP() << "needs patchelf, and Debian's packages";
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "needs a build without the sanitizers";
#endif
  const Outcome outcome = work.shell(fmt::format(R"sh(
    set -euo pipefail
    MOVIOLA_BUILD='{}'
    source "$SOURCE"/scripts/common.sh
    source "$SOURCE"/scripts/archive.sh
    pack_archive "$PWD"
    tar -xzf moviola-*.tar.gz
    mv moviola-*/ 'a b'
    ln -s 'a b/bin/runner' new
    ln -s 'a b/old-linux/runner' old

    # As a cluster's modules would, this offers other copies of the libraries.
    LD_LIBRARY_PATH=/usr/lib/$(uname -m)-linux-gnu ldd 'a b/bin/runner' > loaded
    for library in $(grep '=>' loaded | grep -v '/a b/' | awk '{{ print $1 }}'); do ls "a b/old-linux/$library"; done
    for library in 'a b'/lib/*; do
      licence=$(awk -v name="lib/${{library##*/}}" '$1 == name {{ print $2 }}' 'a b/LIBRARIES.txt')
      grep -qiE 'copyright|licen[cs]e|public domain' "a b/$licence"
    done

    touch 'a b/share/moviola/experiments/quiniela/only-here'
    ./old studies quiniela
    ls experiments/quiniela/only-here
    for program in new old; do ./$program configs/prueba2.yaml --set expect=[] --set repeats=5 --out $program.out; done
    cmp new.out/runs.csv old.out/runs.csv)sh",
                                                 runner_path().parent_path().string()));
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(work.read("loaded"), HasSubstr("/a b/bin/../lib/libopenblas"));
}

TEST(Needs, EveryLibraryThatIsMissingOrTooOldIsNamedAtOnce) {
  const Workspace work;
  const auto offer = [&](const std::string& name, const std::string& version) {
    work.write(name + ".pc", fmt::format("Name: {}\nDescription: made up\nVersion: {}\n", name, version));
  };
  offer("aged", "1.9");
  offer("recent", "1.10");
  work.write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.22)
    project(Needy NONE)
    include($ENV{SOURCE}/cmake/needs.cmake)
    find_package(PkgConfig REQUIRED)
    moviola_need_module(aged aged libaged-dev AT_LEAST 1.10)
    moviola_need_module(recent recent librecent-dev AT_LEAST 1.10)
    if(ASK_MORE)
      moviola_need_package(Absent libabsent-dev AT_LEAST 2)
      moviola_need_header(unseen un/seen.h libunseen-dev)
    endif()
    moviola_report_needs())");
  const std::string configure = "PKG_CONFIG_PATH=$PWD cmake -B build -G Ninja -DASK_MORE=";
  const Outcome refused = work.shell(configure + "ON");
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.err,
              HasSubstr("aged is version 1.9, and 1.10 or later is needed (on Debian: libaged-dev)"));
  EXPECT_THAT(refused.err,
              HasSubstr("Absent is missing, and 2 or later is needed (on Debian: libabsent-dev)"));
  EXPECT_THAT(refused.err, HasSubstr("un/seen.h is missing (on Debian: libunseen-dev)"));
  EXPECT_THAT(refused.err, testing::Not(HasSubstr("librecent")));
  offer("aged", "2.0");
  EXPECT_EQ(work.shell(configure + "OFF").status, 0);
}

TEST(Needs, AnOptionalPackageThatTheSystemLacksIsLeftOut) {
  const Workspace work;
  const Outcome outcome = work.shell(R"sh(
    set -euo pipefail
    source "$SOURCE"/scripts/common.sh
    apt-get() { false; }
    apt_get() { echo "$@"; }
    dpkg-query() { echo 'installed patchelf'; }
    apt-cache() { if [ "$2" = chromium ]; then echo '  Candidate: (none)'; else echo '  Candidate: 1.0'; fi; }
    install_offered optional)sh");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(" r-base-core "));
  EXPECT_THAT(outcome.out, testing::Not(testing::ContainsRegex("chromium|patchelf")));
}

}  // namespace
}  // namespace moviola::test
