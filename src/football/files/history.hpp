#pragma once

#include "data/read/file_set.hpp"
#include "football/files/layout.hpp"

namespace moviola::football {

struct HistoryOptions {
  FileSet files;
  std::vector<Name> divisions;  ///< From the strongest down; by default, in the order of their names.
  LayoutOptions layout;
  Aliases aliases;
  double before = HUGE_VAL;  ///< Matches from this day on count as unplayed.
};

struct History {
  Roster teams;  ///< With those that appear only in unplayed fixtures.
  Roster divisions;
  Roster countries;
  /// Each once, by date, division and the teams' names, so the order of files and rows does not matter.
  std::vector<Match> played;
  std::vector<Match> unplayed;
  std::vector<std::string> origin_files;  ///< What Match::origin refers to.
  std::vector<SourceFile> files;
  std::vector<std::string> notes;
};

/// Throws InputError unless some match has been played.
History load_history(const HistoryOptions& options, const LoadContext& context);

}  // namespace moviola::football
