#pragma once

#include "evaluation/design.hpp"
#include "evaluation/pipeline/outlook.hpp"

namespace moviola {

/// How the test rows of a fold stand to its training rows in time.
struct Foresight {
  bool looks_forward = false;  ///< They come after them.
  /// Above 0, the targets so far become known again after every so many dates. An inner fold is then forecast
  /// no further ahead than the test that it stands in for, however long it is.
  std::size_t reach = 0;
};

/// What the forecasts of a fold know, given its last training row and its last test row.
Knowledge knowledge_of_fold(const Design& design, Foresight foresight, std::size_t last_trained,
                            std::size_t last_tested);

}  // namespace moviola
