#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>

namespace moviola {

/// How far an experiment has come.
struct RunProgress {
  enum class Stage {
    training,     ///< It counts the runs that the store lacked. Those that are done are stored.
    summarising,  ///< It counts nothing.
    refitting,    ///< It counts the models to save.
  };
  Stage stage = Stage::training;
  std::size_t done = 0;
  std::size_t total = 0;
  /// A stop was asked for, and finished runs are stored. All that is left is to wait for the fits under way.
  bool stopping = false;
};

/// The caller's view of long work, and their way to stop it. It is used only on the thread that called.
struct Monitor {
  static constexpr std::chrono::milliseconds kReportEvery{100};

  void report(const RunProgress& progress) const {
    if (on_progress) on_progress(progress);
  }
  void say(const std::string& message) const {
    if (on_message) on_message(message);
  }
  /// Does `task` on another thread, and reports `progress` until it ends. If a report throws, `abandon` is
  /// stopped to hasten that.
  void attend(RunProgress progress, const std::stop_source& abandon, const std::function<void()>& task) const;

  std::function<void(const RunProgress&)> on_progress;
  std::function<void(const std::string&)> on_message;
  std::stop_token stop;
};

}  // namespace moviola
