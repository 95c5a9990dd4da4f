#pragma once

#include <map>
#include <string>
#include <vector>

#include "run/execute/monitor.hpp"
#include "run/output/output_folder.hpp"
#include "run/plan/plan.hpp"

namespace moviola {

struct StagedModels {
  std::map<std::string, std::string> made_from;  ///< By file: see WrittenFile.
  std::vector<std::string> failures;             ///< A sentence for each file that could not be made.
};

/// Stages the files that `save` asks for. A model among `previous` that is intact, and was made from the same
/// cell on such a machine, is copied; the others are refitted.
StagedModels stage_models(const Plan& plan, const Results& results, OutputFolder& folder,
                          const FileList& previous, const Monitor& monitor);

}  // namespace moviola
