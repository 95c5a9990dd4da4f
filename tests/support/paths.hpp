#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace moviola::test {

std::filesystem::path source_folder();
std::filesystem::path runner_path();

/// A file under one of the folders in RUNNER_DATA. The reference values are "../oracles.json".
std::optional<std::filesystem::path> outside_file(const std::string& name);

}  // namespace moviola::test

/// Declares `variable` as the path of an outside file, or skips the test.
#define OUTSIDE_FILE_OR_SKIP(variable, name)                                       \
  if (!moviola::test::outside_file(name)) {                                        \
    GTEST_SKIP() << "needs " << (name) << " under a folder listed in RUNNER_DATA"; \
  }                                                                                \
  const std::filesystem::path variable = *moviola::test::outside_file(name)
