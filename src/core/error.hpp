#pragma once

#include <memory>
#include <stdexcept>
#include <string>

namespace moviola {

/// A piece of spec text: a file, or the argument of one --set.
struct SourceText {
  std::string name;       ///< As shown in messages.
  std::string directory;  ///< Relative paths in the text start here.
  std::string text;
};

/// A place in a spec. Lines and columns (in bytes) count from 1; without a source it is nowhere.
struct Location {
  std::shared_ptr<const SourceText> source;
  int line = 0;
  int column = 0;
};

/// Text from a spec that is looked up later, such as a column's name, and where it was written.
struct Name {
  std::string text;
  Location location;
};

/// The command line, the spec or the data is wrong.
class InputError : public std::runtime_error {
 public:
  /// The message starts with the place, as in "data.csv:12: ...".
  using std::runtime_error::runtime_error;
  /// Adds "file:line:col: ", the source line and a caret.
  InputError(const Location& location, const std::string& message);
};

/// One run cannot be trained. The message gives the cause and, where there is one, a hint.
class FitError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Results cannot be written.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace moviola
