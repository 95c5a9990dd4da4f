#pragma once

#include "data/read/file_set.hpp"
#include "football/match.hpp"

namespace moviola::football {

struct HistoryOptions {
  FileSet files;
  std::vector<Name> divisions;  ///< From the strongest down; by default, in the order of their names.
  std::vector<std::string> odds_sources;
};

struct History {
  Roster teams;  ///< With those that appear only in unplayed fixtures.
  Roster divisions;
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
