#pragma once

#include <map>
#include <set>
#include <string>

#include "core/limits.hpp"
#include "run/plan.hpp"

namespace moviola {

/// Gathers the distinct settings of a grid into a plan, loading each data set once.
class SettingsBuilder {
 public:
  SettingsBuilder(Plan& plan, const LoadContext& context) : plan_(plan), context_(context) {}

  /// The position in the plan of the setting of the grid's cell `index`.
  std::uint32_t add(const CellSpec& cell, std::size_t index);
  /// Checks that the data suits the pipeline, and returns the most inputs that it can give the model.
  std::size_t admit(std::uint32_t setting, const Pipeline& pipeline);
  /// Once every pipeline is admitted the rows are known: this splits them, describes the designs, and returns
  /// a digest of each setting.
  std::vector<Digest> finish();

 private:
  struct Draft {
    std::string identity;
    Location split_location;
    std::size_t first_cell = 0;
    std::set<const Column*> features;
    std::set<const Column*> complete;
    bool left_out_identifiers = false;
  };

  void add_notes();
  void note_files(const Dataset& dataset, std::string& identity);

  Plan& plan_;
  LoadContext context_;
  Memo memo_{128 * kMiB};
  std::map<std::string, std::shared_ptr<const Dataset>> datasets_;
  std::map<std::string, std::uint32_t> positions_;
  std::vector<Draft> drafts_;
};

}  // namespace moviola
