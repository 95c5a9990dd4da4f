#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/cancellation.hpp"
#include "evaluation/results.hpp"
#include "run/execute/monitor.hpp"
#include "spec/document.hpp"

namespace moviola {

/// Each override is a KEY=VALUE, as --set takes.
SpecSources spec_file(const std::filesystem::path& path, std::vector<std::string> overrides = {});
/// A spec that is in no file. It stands for the file `path`, which gives its name and where its paths start.
SpecSources spec_text(std::string yaml, const std::filesystem::path& path = "experiment.yaml");

struct RunOptions {
  std::filesystem::path folder;  ///< For the output files and the store of runs. By default, results/NAME.
  int jobs = 0;                  ///< Threads. By default, every core that the process may use.
  bool offline = false;          ///< Never download data.
  bool allow_commands = false;   ///< Let `python` and `command` models run their programs.
  bool fresh = false;            ///< Train again what is stored.
  bool fail_fast = false;        ///< Throw FitError at the first failed run.
  /// About ten times a second, on the thread that called.
  std::function<void(const RunProgress&)> on_progress;
  /// The lines that the runner writes to standard error, on the thread that called.
  std::function<void(const std::string&)> on_message;
  /// Ends the call with Cancelled, once the fits under way have noticed. Finished runs stay stored.
  std::stop_token stop;
};

/// Trains the runs that the folder lacks, writes the output files, and returns what they hold. It prints
/// nothing, handles no signal, and leaves no thread or process behind. Failed runs and expectations are in
/// the results. Throws InputError for a wrong spec or data, and OutputError if the folder cannot be written.
Results run_experiment(const SpecSources& spec, const RunOptions& options = {});

}  // namespace moviola
