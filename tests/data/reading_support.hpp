#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "data/read/reading.hpp"
#include "data/table/dataset.hpp"
#include "support/workspace.hpp"

namespace moviola::test {

using Texts = std::vector<std::string>;

/// The table in a file of these bytes, read with the reading keys in `keys`.
LoadedTable table_from(const std::string& bytes, const std::string& keys = "{}");

/// A column's values as text. Throws if it has a fault.
Texts texts_of(const Table& table, const std::string& column);
/// The same for a file with one column `x`, of these fields, beside a column of row numbers.
Texts read_fields(const Texts& fields, const std::string& keys = "{}");
/// A line for each column: its name, kind and values.
std::string listing_of(const Table& table);

/// The options of a data set, whose paths start in `folder`.
DataSourcePtr source_in(const Workspace& folder, const DatasetType& type, const std::string& keys);

/// Sets an environment variable for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

}  // namespace moviola::test

/// The statement throws an InputError whose message has each of the pieces.
#define EXPECT_REFUSED(statement, ...)                                \
  try {                                                               \
    static_cast<void>(statement);                                     \
    ADD_FAILURE() << #statement << " was not refused";                \
  } catch (const moviola::InputError& refusal) {                      \
    for (const auto& piece : std::vector<std::string>{__VA_ARGS__}) { \
      EXPECT_THAT(refusal.what(), testing::HasSubstr(piece));         \
    }                                                                 \
  }
