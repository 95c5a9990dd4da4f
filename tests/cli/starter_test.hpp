#pragma once

#include <string>

#include "core/random.hpp"
#include "support/specs.hpp"

namespace moviola::test {

class StarterTest : public SpecTest {
 protected:
  /// The spec that `init` writes for the table's column y.
  std::string starter(const std::string& table) {
    write("d.csv", table);
    const Outcome outcome =
        shell("rm -rf first.yaml results && runner init d.csv --target y --out first.yaml");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read("first.yaml");
  }

  Random random_{1};
};

}  // namespace moviola::test
