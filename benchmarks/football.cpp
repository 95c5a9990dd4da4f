#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "data/values/dates.hpp"
#include "football/dataset/matches.hpp"
#include "football/football.hpp"
#include "models/registry.hpp"
#include "support/workspace.hpp"

namespace moviola::test {
namespace {

/// Ten matches a day between random teams, of which there are more in a longer history.
std::string random_match_history(std::size_t matches) {
  Random random(1);
  const std::size_t teams = 20 + matches / 200;
  std::string csv = "date,home,away,home_goals,away_goals\n";
  for (std::size_t match = 0; match < matches; ++match) {
    const std::size_t home = (random.below(teams / 10) * 10 + match % 10) % teams;
    csv += fmt::format("{},T{},T{},{},{}\n", format_date(std::floor(static_cast<double>(match) / 10)), home,
                       (home + 1 + random.below(teams - 1)) % teams, random.below(3 + home % 3),
                       random.below(3));
  }
  return csv;
}

DataSourcePtr random_match_source(const Workspace& workspace, std::size_t matches) {
  const std::string path = workspace.write("history.csv", random_match_history(matches));
  return Parameters::read(yaml("{path: '" + path + "'}"), "dataset", matches_dataset_type().make);
}

void load_matches(benchmark::State& state) {
  const Workspace workspace;
  const DataSourcePtr source = random_match_source(workspace, state.range(0));
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(source->load({}));
}
BENCHMARK(load_matches)->Arg(10'000)->Arg(100'000)->Unit(benchmark::kMillisecond);

void fit_on_matches(benchmark::State& state, const char* type) {
  const Workspace workspace;
  const Table table = random_match_source(workspace, state.range(0))->load({}).table;
  Samples samples;
  samples.y = table.use({"result"}).values;
  samples.class_count = 3;
  for (const char* name : {"strength", "elo", "pi", "home_goals_for", "away_goals_for", "home_form_won"}) {
    samples.x.insert_cols(samples.x.n_cols, arma::vec(table.use({name}).values));
  }
  for (const char* name : {"date", "home", "away", "home_goals", "away_goals"}) {
    samples.named[name].values = table.use({name}).values;
  }
  register_football();
  const ModelPtr model = models().make(yaml(type));
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(model->fit(samples, Random(0)));
}
BENCHMARK_CAPTURE(fit_on_matches, dixon_coles, "dixon_coles")
    ->Arg(10'000)
    ->Arg(100'000)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(fit_on_matches, poisson_goals, "poisson_goals")
    ->Arg(10'000)
    ->Arg(100'000)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(fit_on_matches, logistic, "logistic")
    ->Arg(10'000)
    ->Arg(100'000)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(fit_on_matches, ordered_logistic, "ordered_logistic")
    ->Arg(10'000)
    ->Arg(100'000)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace moviola::test
