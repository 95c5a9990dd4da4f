#pragma once

#include <map>
#include <set>
#include <string>

#include "core/limits.hpp"
#include "run/plan/plan.hpp"

namespace moviola {

struct InputCount {
  std::uint32_t features = 0;
  std::uint32_t width = 0;  ///< The most inputs that they can make.
};

/// Gathers the distinct settings of a grid into a plan, loading each data set once.
class DesignsBuilder {
 public:
  DesignsBuilder(Plan& plan, const LoadContext& context) : plan_(plan), context_(context) {}

  /// The position in the plan of the setting of the grid's cell `index`.
  std::uint32_t add(const CellSpec& cell, std::size_t index);
  /// Checks that the data suits the pipeline.
  InputCount admit(std::uint32_t setting, const Pipeline& pipeline);
  /// Checks the model against the smallest and the largest training fold.
  void check_size(std::uint32_t design, const Pipeline& pipeline, std::size_t width);
  void admit_series(std::uint32_t setting) { drafts_[setting].has_series_model = true; }
  /// Once every pipeline is admitted the rows are known: this splits them, describes the designs, and returns
  /// a digest of each setting.
  std::vector<Digest> finish();

 private:
  struct Draft {
    std::string identity;
    Location split_location;
    std::size_t first_cell = 0;
    std::optional<std::size_t> rows_split;
    std::set<const Column*> features;
    std::set<const Column*> complete;
    bool left_out_identifiers = false;
    bool has_series_model = false;
  };

  /// Splits the rows, again if some have been dropped since.
  void split_rows(std::uint32_t design);
  void add_notes();
  void note_files(const Dataset& dataset, std::string& identity);

  Plan& plan_;
  LoadContext context_;
  Memo memo_{128 * kMiB};
  Memo loaded_{32 * kMiB};
  std::map<std::string, std::shared_ptr<const Dataset>> datasets_;
  std::map<std::string, std::uint32_t> positions_;
  std::vector<Draft> drafts_;
};

}  // namespace moviola
