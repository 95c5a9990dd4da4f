#include "data/shape/lags.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <unordered_map>

#include "core/text.hpp"
#include "data/table/table_limits.hpp"

namespace moviola {

LagOptions read_lag_keys(Parameters& parameters) {
  LagOptions options{
      parameters.names("columns", "Each gives the columns NAME_lag1, NAME_lag2 and so on."),
      parameters.integer("count", 1, Range::between(1, 1000), "How many earlier rows each row sees."),
      parameters.optional_name("by",
                               "A column, such as the athlete, whose values each have their own history.")};
  parameters.require(!options.columns.empty() || (!parameters.has("count") && !options.by), "columns",
                     "lags needs the key 'columns'");
  return options;
}

std::string lag_name(const std::string& column, int lag) { return fmt::format("{}_lag{}", column, lag); }

LaggedTable add_lags(const Table& table, const LagOptions& options) {
  require_table_size(table.row_count(), table.columns().size() + options.columns.size() * options.count,
                     "lags");
  struct History {
    std::size_t last = 0;
    int length = 0;
  };
  const Column* groups = options.by ? &table.use(*options.by) : nullptr;
  std::unordered_map<double, History> histories;
  std::vector<std::size_t> previous(table.row_count());
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    if (groups != nullptr && std::isnan(groups->values[row])) {
      throw InputError(
          fmt::format("{}: column '{}' has no value, so the row is in no history; correct it, or set "
                      "`where: {{{}: {{present: true}}}}`",
                      table.place(row), groups->name, groups->name));
    }
    History& history = histories[groups != nullptr ? groups->values[row] : 0];
    previous[row] = std::exchange(history.last, row);
    if (history.length++ >= options.count) kept.push_back(row);
  }

  auto [columns, origins] = table.select_rows(kept).release();
  std::set<std::string> added;
  for (const Name& name : options.columns) {
    const Column& source = table.use(name);
    std::vector<std::size_t> earlier = kept;
    for (int lag = 1; lag <= options.count; ++lag) {
      Column lagged{lag_name(source.name, lag), source.kind, {}, source.levels, source.ordered};
      if (table.find(lagged.name) != nullptr || !added.insert(fold_name(lagged.name)).second) {
        throw InputError(name.location, fmt::format("there is a column '{}' already", lagged.name));
      }
      lagged.values.reserve(kept.size());
      for (std::size_t& row : earlier) lagged.values.push_back(source.values[row = previous[row]]);
      columns.push_back(std::move(lagged));
    }
  }
  return {Table(std::move(columns), std::move(origins)), std::move(kept)};
}

}  // namespace moviola
