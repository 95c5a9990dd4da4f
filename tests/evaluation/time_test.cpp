#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/random.hpp"
#include "data/values/dates.hpp"
#include "support/specs.hpp"

namespace moviola::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr int kNewYear2024 = 19723;  // A Monday.
const std::string kDrift = "{type: arima, order: [0, 1, 0], constant: true}";

class Time : public SpecTest {
 protected:
  /// y is 10, 20, ... on the days from 2024-01-01, and `field(step)` says how each is written.
  void write_line(
      int rows,
      const std::function<std::string(int)>& field = [](int step) { return std::to_string(10 * step); }) {
    write("d.csv", table_text("date,y", rows,
                              [&](int at) { return format_date(kNewYear2024 + at) + "," + field(at + 1); }));
  }

  /// Months from 2000 of a series that follows its last value and that of a year before.
  void write_months(int rows) {
    Random random(3);
    std::vector<double> values(12);
    write("d.csv", table_text("date,y", rows, [&](int at) {
            values.push_back(0.5 * values.back() + 0.3 * values[at] + random.normal());
            return fmt::format("{}-{:02},{:.4f}", 2000 + at / 12, 1 + at % 12, values.back());
          }));
  }
};

TEST_F(Time, NewestFirstGivesTheResultsOfOldestFirstAndKeepsTheFilesRowNumbers) {
  Random random(1);
  write_line(60, [&](int) { return fmt::format("{:.3f}", random.normal()); });
  shell("(head -1 d.csv; tail -n +2 d.csv | tac) > newest.csv");
  for (const char* split : {"walk_forward", "{type: holdout, shuffle: false}", "kfold"}) {
    const std::string spec = fmt::format(
        "model: linear\npredictions: true\nsplit: {}\ndataset: {{target: y, lags: {{columns: y}}, path: ",
        split);
    run(spec + "d.csv}");
    const std::vector<double> r2 = summary("r2");
    run(spec + "newest.csv}");
    EXPECT_EQ(summary("r2"), r2) << split;
    EXPECT_LT(r2.at(0), 0.2);
    const std::vector<double> in_file = numbers_in(csv("newest.csv"), "y");
    for (const CsvRow& row : csv("results/s/predictions.csv"))
      EXPECT_EQ(in_file.at(std::stoi(row.at("row")) - 1), std::stod(row.at("truth")));
  }
}

TEST_F(Time, AWeekIsStillAGapWhereAFewReadingsAreADayLate) {
  std::string text = "date,y\n";
  for (int week = 0; week < 60; ++week) {
    const int day = kNewYear2024 + 7 * week + (week % 20 == 5 ? 1 : 0);
    if (week != 48) text += fmt::format("{},{}\n", format_date(day), week % 13);
  }
  write("d.csv", text);
  run("dataset: {path: d.csv, target: y, time: date}\nsave: all\nmodel: {type: naive, season: 13}");
  EXPECT_THAT(summary("rmse"), are_near({0}));
  EXPECT_THAT(predicted("date\n" + format_date(kNewYear2024 + 7 * 62 + 1) + "\n"), are_near({62 % 13}));
}

TEST_F(Time, DatesInNoOrderAreRefusedUntilTheSpecSaysWhichOrderCounts) {
  write("d.csv",
        "day,y\n2024-01-01,1\n2024-01-03,3\n2024-01-02,2\n2024-01-05,5\n2024-01-04,4\n2024-01-06,6\n");
  const std::string spec =
      "split: {type: holdout, test_count: 1, shuffle: false}\nfeatures: [y_lag1]\nmodel: linear\ndataset: "
      "{path: d.csv, target: y, lags: {columns: y}";
  EXPECT_THAT(refusal(spec + "}"), HasSubstr("d.csv:4: column 'day' goes back in time"));
  run(spec + ", time: day}");
  EXPECT_THAT(summary("rmse"), are_near({0}));
  run(spec + ", time: none}");
  EXPECT_GT(summary("rmse").at(0), 1);
}

TEST_F(Time, ASavedSeriesModelForecastsFromTheLatestRowByTheNewRowsDates) {
  write("d.csv", "date,y\n2024-01-05,50\n2024-01-04,40\n2024-01-03,30\n2024-01-02,20\n2024-01-01,10\n");
  run("dataset: {path: d.csv, target: y}\nsplit: {type: walk_forward, from: 2024-01-05}\nsave: all\nmodel: " +
      kDrift);
  EXPECT_THAT(predicted("date\n2024-01-06\n"), are_near({60}));
  EXPECT_THAT(predicted("note\nnext\nthen\n"), are_near({60, 70}));
  EXPECT_THAT(predicted("date\n2024-01-09\n2024-01-07\n"), are_near({90, 70}));
  EXPECT_THAT(predicted("date,y\n2024-01-06,100\n2024-01-07,\n"), are_near({60, 110}));
  write("old.csv", "date\n2024-01-03\n");
  EXPECT_THAT(runner("predict results/s/models/cell-1.json old.csv").err,
              HasSubstr("old.csv:2: its 'date' is not later"));
}

TEST_F(Time, ASavedModelOnLagsGoesOnFromTheTrainingRows) {
  write_line(20);
  run("dataset: {path: d.csv, target: y, time: date, lags: {columns: y}}\nmodel: linear\nsave: all");
  EXPECT_THAT(predicted("date\n2024-01-21\n2024-01-22\n2024-01-25\n"), are_near({210, 220, 250}));
  EXPECT_THAT(predicted("date,y\n2024-01-21,500\n2024-01-22,\n"), are_near({210, 510}));
  EXPECT_THAT(predicted("date,y\n2023-06-02,\n2023-06-01,40\n"), are_near({50}));
}

TEST_F(Time, ANewRowBetweenTwoStepsIsRefused) {
  write_months(30);
  run("dataset: {path: d.csv, target: y, time: date}\nmodel: naive\nsave: all");
  write("new.csv", "date\n2002-07-01\n2002-07-15\n2003-01-01\n");
  EXPECT_THAT(runner("predict results/s/models/cell-1.json new.csv").err,
              HasSubstr("new.csv:3: its 'date', 2002-07-15, is no whole number"));
}

TEST_F(Time, TheLagsOfALogTargetAreLoggedToo) {
  write_line(12, [](int step) { return std::to_string(1 << step); });
  run("dataset: {path: d.csv, target: y, time: date, lags: {columns: y}}\ntarget_transform: log\nmodel: "
      "linear\nsave: all");
  EXPECT_THAT(summary("rmse"), are_near({0}));
  EXPECT_THAT(predicted("date\n2024-01-14\n"), are_near({16384}));
}

TEST_F(Time, TheSavedModelHasTheWindowThatWasEvaluated) {
  write_line(30);
  run("dataset: {path: d.csv, target: y}\nsplit: {type: walk_forward, window_days: 7}\nmodel: mean\nsave: "
      "all");
  EXPECT_THAT(predicted("date\n2024-02-01\n"), are_near({270}));
}

TEST_F(Time, ASeriesIsTunedLookingBackwardsEvenBeforeATestFile) {
  Random random(2);
  const auto trend = [&](int first) {
    return
        [&random, first](int at) { return fmt::format("{:.2f}", 2 * (first + at) + 0.3 * random.normal()); };
  };
  write("d.csv", table_text("y", 100, trend(0)));
  write("test.csv", table_text("y", 5, trend(100)));
  run("dataset: {path: d.csv, target: y}\nsplit: {type: file, path: test.csv}\n"
      "model: {type: arima, constant: true, order: {tune: [[0, 0, 0], [0, 1, 0]]}}");
  EXPECT_EQ(csv("results/s/runs.csv").at(0).at("model.order"), "[0, 1, 0]");
  EXPECT_LT(summary("rmse").at(0), 1.5);
}

TEST_F(Time, AStepThatIsBlankAbsentOrFilteredStaysAGap) {
  const auto is_gap = [](int step) { return step >= 14 && step <= 16; };
  const auto check = [&](const std::string& keys) {
    const std::string spec =
        "split: {type: holdout, test_count: 4, shuffle: false}\npredictions: true\ndataset: {path: d.csv, "
        "target: y, " +
        keys;
    run(spec + "}\nmodel: " + kDrift);
    EXPECT_THAT(predictions(), are_near({170, 180, 190, 200})) << keys;
    run(spec + ", lags: {columns: y}}\nfeatures: [y_lag1]\nmodel: linear");
    EXPECT_THAT(predictions(), are_near({130, 180, 190, 200})) << keys;
  };
  write("d.csv", table_text("k,y", 20, [&](int at) {
          return is_gap(at + 1) ? "1," : fmt::format("1,{}", 10 * at + 10);
        }));
  check("missing: drop");
  write_line(20, [&](int step) { return is_gap(step) ? "-1" : std::to_string(10 * step); });
  check("where: {y: {above: 0}}");
  check("where: {y: {above: 0}}, time: none");
  shell("sed -i '/,-1/d' d.csv");
  check("time: date");
}

TEST_F(Time, RowsThatAreNotTestedStillTakeTheirStep) {
  write("d.csv", table_text("date,odd,y", 28, [](int at) {
          return fmt::format("{},{},{}", format_date(kNewYear2024 + at), at % 2, 10 * at);
        }));
  run("dataset: {path: d.csv, target: y, lags: {columns: y}}\nsplit: {type: walk_forward, test_where: {odd: "
      "1}}\n"
      "model: {sweep: [linear, " +
      kDrift + "]}");
  EXPECT_THAT(summary("rmse"), are_near({0, 0}));
}

TEST_F(Time, WeekendsAndOtherSeriesAreNoGaps) {
  write("d.csv", table_text("date,shop,y", 80, [](int at) {
          const int day = at / 2;
          const int weekday = day / 5 * 7 + day % 5;
          return fmt::format("{},{},{}", format_date(kNewYear2024 + weekday), "ab"[at % 2], 10 * day);
        }));
  const std::string spec =
      "split: {type: holdout, shuffle: false}\nmodel: " + kDrift + "\ndataset: {path: d.csv, target: y, ";
  for (const char* time : {"time: date", "time: none"}) {
    run(spec + time + ", where: {shop: b}}");
    EXPECT_THAT(summary("rmse"), are_near({0}));
  }
  EXPECT_THAT(refusal(spec + "time: date}"), HasSubstr("both have 2024-01-01"));
}

TEST_F(Time, NoCellKnowsATargetOfItsTestPeriodUnlessTheSpecSaysSo) {
  write_months(96);
  const std::string spec =
      "dataset: {path: d.csv, target: y, lags: {columns: y, count: 12}}\nsplit: {type: walk_forward, every: "
      "year, from: 2007-01-01}\n"
      "predictions: true\nmodel: {sweep: [linear, {type: arima, order: [1, 0, 0]}, {type: blend, models: "
      "[naive, linear]}]}\n";
  const auto before_and_after = [&](const std::string& more) {
    write_months(96);
    run(spec + more);
    const std::vector<double> before = predictions();
    shell("sed -i 's/^2007-03,.*/2007-03,50/' d.csv");
    run(spec + more);
    std::vector<int> changed_months;
    const std::vector<double> after = predictions();
    for (int at = 0; at < 36; ++at) {
      if (before.at(at) != after.at(at) && at % 12 < 4) changed_months.push_back(at + 1);
    }
    return std::pair(before == after, changed_months);
  };
  EXPECT_TRUE(before_and_after("").first);
  EXPECT_THAT(before_and_after("sees_new_values: true").second, ElementsAre(4, 16, 28));
}

TEST_F(Time, EachSeriesGoesOnFromItsOwnForecasts) {
  write("d.csv", table_text("date,who,y", 40, [](int at) {
          const int day = at / 2;
          return fmt::format("{},{},{}", format_date(kNewYear2024 + day), "ab"[at % 2],
                             at >= 32 ? 0 : 10 * (at / 2) + 1000 * (at % 2));
        }));
  run("dataset: {path: d.csv, target: y, time: date, lags: {columns: y, by: who}}\nfeatures: "
      "[y_lag1]\nmodel: linear\n"
      "split: {type: holdout, shuffle: false}\npredictions: true");
  EXPECT_THAT(predictions(), are_near({160, 1160, 170, 1170, 180, 1180, 190, 1190}));
}

TEST_F(Time, ATestFileFollowsTheTrainingRowsAndWhatItLosesIsCounted) {
  write_line(30);
  shell("(head -1 d.csv; tail -10 d.csv) > test.csv; sed -i '22,$d' d.csv");
  const std::string spec =
      "split: {type: file, path: test.csv}\nfeatures: [y_lag1]\nmodel: linear\npredictions: true\n"
      "dataset: {path: d.csv, target: y, lags: {columns: y, count: 3}, where: {y: {below: 285}}";
  EXPECT_THAT(run(spec + "}"), HasSubstr("`where` left out 2 of 10 test rows"));
  EXPECT_THAT(predictions(), are_near({210, 220, 230, 240, 250, 260, 270, 280}));
  EXPECT_THAT(run(spec + ", time: none}"), HasSubstr("`lags` left out 3 of 8 test rows"));
  EXPECT_THAT(predictions("row"), ElementsAre(4, 5, 6, 7, 8));
}

TEST_F(Time, ASeriesModelIsRefusedWhereItsTestRowsAreNotTheLaterOnes) {
  write_line(30);
  EXPECT_THAT(refusal("dataset: {path: d.csv, target: y}\nmodel: arima"), HasSubstr("use 'walk_forward'"));
  run("dataset: {path: d.csv, target: y}\nmodel: naive\nseries_rows: as_listed\nsplit: {folds: 2, shuffle: "
      "false}\npredictions: true");
  EXPECT_EQ(predictions().at(0), 300);
  EXPECT_THAT(run("dataset: {path: d.csv, target: y, time: date}\nmodel: arima"),
              HasSubstr("walking forward"));
  EXPECT_EQ(csv("results/s/runs.csv").size(), 5);
}

TEST_F(Time, AHorizonTestsSoManyStepsFromEachOrigin) {
  write_line(10);
  run("dataset: {path: d.csv, target: y}\nsplit: {type: walk_forward, every: day, from: 2024-01-08, horizon: "
      "2}\nmodel: naive\npredictions: true");
  EXPECT_THAT(predictions("row"), ElementsAre(8, 9, 9, 10, 10));
  EXPECT_THAT(predictions(), ElementsAre(70, 70, 80, 80, 90));
}

TEST_F(Time, InitLooksForwardOnATableInOrderOfItsDates) {
  Random random(5);
  std::array<double, 3> walks{};
  for (const auto& written : std::vector<std::function<std::string(int)>>{
           [](int at) { return format_date(kNewYear2024 + at); },
           [](int at) { return fmt::format("{}-{:02}", 1949 + at / 12, 1 + at % 12); },
           [](int at) { return fmt::format("{} Q{}", 1970 + at / 4, 1 + at % 4); }}) {
    write("d.csv", table_text("when,a,b,y", 60, [&](int at) {
            for (double& walk : walks) walk += random.normal();
            return fmt::format("{},{:.3f}", written(at), fmt::join(walks, ","));
          }));
    const Outcome outcome =
        shell("rm -f s.yaml; runner init d.csv --target y --out s.yaml && runner s.yaml --dry-run");
    EXPECT_THAT(outcome.out, HasSubstr("time: when"));
    EXPECT_THAT(outcome.out, HasSubstr("walking forward")) << outcome.err;
  }
}

}  // namespace
}  // namespace moviola::test
