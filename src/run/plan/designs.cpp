#include "run/plan/designs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "run/store/build_info.hpp"

namespace moviola {
namespace {

/// The same relative path means another file in a spec from another folder.
void append_folders(const Node& node, std::string& key) {
  if (const Node* path = node.find("path"); path != nullptr && path->location().source) {
    key += "\n" + path->location().source->directory;
  }
  for (const auto& entry : node.entries()) append_folders(entry.value, key);
}

std::string located_key(const Node& node) {
  std::string key = node.canonical();
  append_folders(node, key);
  return key;
}

void require_suitable_target(const Target& target, const Pipeline& pipeline) {
  if ((pipeline.traits.classifies || pipeline.repeat_minority) && target.class_values.empty()) {
    throw InputError(pipeline.model_location,
                     fmt::format("{} needs classes, but '{}' is neither text nor a few whole numbers",
                                 pipeline.traits.classifies ? "this model" : "repeat_minority", target.name));
  }
  if (!pipeline.traits.classifies && !target.is_ordered) {
    throw InputError(
        pipeline.model_location,
        fmt::format("this model predicts numbers, but '{}' holds labels; use a classifier such as "
                    "'logistic', or put the labels in order with 'dataset.classes'",
                    target.name));
  }
}

/// Pearson's r, over the rows that have both values.
void correlate(const Problem& problem, const std::set<const Column*>& features, DesignSummary& design) {
  constexpr std::size_t kMostColumns = 30;
  std::vector<const std::vector<double>*> columns;
  for (const Column* column : features) {
    if (column->kind != ColumnKind::number || columns.size() == kMostColumns) continue;
    design.correlated.push_back(column->name);
    columns.push_back(&column->values);
  }
  design.correlated.push_back(problem.target().name);
  columns.push_back(&problem.truth());
  const arma::uvec rows = arma::conv_to<arma::uvec>::from(problem.rows());
  arma::mat values(rows.n_elem, columns.size());
  for (std::size_t at = 0; at < columns.size(); ++at) values.col(at) = arma::vec(*columns[at])(rows);
  if (values.has_nan()) values = values.rows(arma::find_finite(arma::sum(values, 1)));
  arma::mat correlations(columns.size(), columns.size(), arma::fill::value(kUndefined));
  if (values.n_rows > 1) {
    const arma::uvec varying = arma::find(arma::range(values, 0) > 0);
    if (!varying.empty()) correlations(varying, varying) = arma::cor(values.cols(varying));
  }
  design.correlations.assign(correlations.begin(), correlations.end());
}

}  // namespace

void DesignsBuilder::note_files(const Dataset& dataset, std::string& identity) {
  for (const SourceFile& file : dataset.files) {
    identity += file.sha256;
    if (std::ranges::count(plan_.files, file.path, &SourceFile::path) == 0) plan_.files.push_back(file);
  }
}

std::uint32_t DesignsBuilder::add(const CellSpec& cell, std::size_t index) {
  const auto [position, added] = positions_.try_emplace(located_key(cell.setting), drafts_.size());
  if (!added) return position->second;

  const DesignOptions options = cell.read_setting();
  const DataRequest request{{context_.offline, &loaded_}, options.split->test_file()};
  auto& dataset = datasets_[located_key(*cell.setting.find("dataset")) +
                            (request.test_file ? resolve_path(*request.test_file).string() : "")];
  if (!dataset) dataset = std::make_shared<const Dataset>(options.dataset->load(request));
  // More repeats add runs and change none, so they are no part of the identity.
  Draft draft{cell.setting.without("repeats").canonical(), options.split_location, index};
  note_files(*dataset, draft.identity);
  plan_.designs.push_back({.problem = std::make_shared<Problem>(dataset, options.split->columns()),
                           .split = options.split,
                           .seed = static_cast<std::uint64_t>(options.seed),
                           .repeats = static_cast<std::uint32_t>(options.repeats),
                           .memo = memo_.nested(),
                           .stop = plan_.stop.get_token()});
  plan_.outline.synthetic |= dataset->synthetic;
  drafts_.push_back(std::move(draft));
  return position->second;
}

InputCount DesignsBuilder::admit(std::uint32_t setting, const Pipeline& pipeline) {
  Problem& problem = *plan_.designs[setting].problem;
  Draft& draft = drafts_[setting];
  require_suitable_target(problem.target(), pipeline);
  for (const Name& name : pipeline.traits.columns) static_cast<void>(problem.input(name));
  for (const Name& name : pipeline.traits.outcome_columns) static_cast<void>(problem.table().use(name));
  const std::vector<Feature> features = pipeline.features(problem);
  for (const Feature& feature : features) {
    draft.features.insert(feature.column);
    if (!pipeline.imputation() && draft.complete.insert(feature.column).second) {
      problem.require_complete(*feature.column, true);
    }
  }
  if (pipeline.traits.uses_features && features.empty()) {
    throw InputError(pipeline.model_location,
                     "this model needs features, and none is left; list them under 'features'");
  }
  draft.left_out_identifiers |= pipeline.traits.uses_features && !pipeline.selection.names;
  return {static_cast<std::uint32_t>(features.size()),
          static_cast<std::uint32_t>(Encoder::fit(features, problem.rows(), std::nullopt).width())};
}

void DesignsBuilder::split_rows(std::uint32_t design) {
  Design& setting = plan_.designs[design];
  Draft& draft = drafts_[design];
  const std::size_t rows = setting.problem->rows().size() + setting.problem->test_file_rows().size();
  if (std::exchange(draft.rows_split, rows) == rows) return;
  try {
    setting.first_partition = setting.partition(0);
  } catch (const FitError& error) {
    throw InputError(draft.split_location, error.what());
  }
}

void DesignsBuilder::check_size(std::uint32_t design, const Pipeline& pipeline, std::size_t width) {
  split_rows(design);
  const Design& setting = plan_.designs[design];
  const auto [fewest, most] = std::ranges::minmax(setting.first_partition.train_sizes);
  const std::size_t classes = pipeline.traits.classifies ? setting.problem->target().class_values.size() : 0;
  try {
    for (const arma::uword rows : {fewest, most}) {
      require_model_memory(1.0 * sizeof(double) * rows * width, "the matrix of inputs");
      pipeline.model->check({rows, width, classes});
    }
  } catch (const FitError& error) {
    throw InputError(pipeline.model_location, error.what());
  }
}

void DesignsBuilder::add_notes() {
  std::vector<std::pair<std::string, std::vector<std::size_t>>>
      notes;  // Each with a cell of its every setting.
  for (std::size_t at = 0; at < drafts_.size(); ++at) {
    const Problem& problem = *plan_.designs[at].problem;
    std::vector<std::string> texts = problem.notes();
    for (const Column* column : problem.identifiers()) {
      if (!drafts_[at].left_out_identifiers) break;
      texts.push_back(fmt::format("'{}' is not a default feature, since most rows have their own text in it.",
                                  column->name));
    }
    if (drafts_[at].has_series_model && !plan_.designs[at].split->in_time_order()) {
      texts.emplace_back(
          "A series model forecasts the rows after its training rows, and this split tests others. For a "
          "series, use walk_forward or a holdout with shuffle: false.");
    }
    for (const std::string& text : texts) {
      auto found = std::ranges::find_if(notes, [&](const auto& note) { return note.first == text; });
      if (found == notes.end()) found = notes.insert(found, {text, {}});
      found->second.push_back(drafts_[at].first_cell);
    }
  }
  for (const auto& [text, cells] : notes) {
    const std::string others = cells.size() > 1 ? " and others" : "";
    plan_.outline.notes.push_back(
        cells.size() >= drafts_.size()
            ? text
            : fmt::format("{}{}: {}", plan_.outline.cell_name(cells.front()), others, text));
  }
}

std::vector<Digest> DesignsBuilder::finish() {
  std::vector<Digest> digests;
  add_notes();
  for (std::size_t at = 0; at < drafts_.size(); ++at) {
    Design& setting = plan_.designs[at];
    const Problem& problem = *setting.problem;
    const Draft& draft = drafts_[at];
    split_rows(at);
    DesignSummary& design =
        plan_.outline.designs.emplace_back(DesignSummary{.target = problem.target().name,
                                                         .split = setting.split->description(),
                                                         .splits_vary = setting.split->is_random(),
                                                         .repeats = setting.repeats,
                                                         .train_rows = setting.first_partition.train_sizes,
                                                         .test_rows = setting.first_partition.test_sizes,
                                                         .class_values = problem.target().class_values,
                                                         .class_names = problem.target().class_names});
    correlate(problem, draft.features, design);
    // Which rows were dropped depends on the other cells of the grid.
    std::string identity = build_id() + draft.identity;
    for (const Rows* rows : {&problem.rows(), &problem.test_file_rows()}) {
      identity.append(reinterpret_cast<const char*>(rows->data()), rows->size() * sizeof(Rows::value_type));
    }
    digests.push_back(digest_of(identity));
  }
  return digests;
}

}  // namespace moviola
