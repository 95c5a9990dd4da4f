#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data/table/dataset.hpp"

namespace moviola {

/// What `runner init` makes of a table.
struct TableFacts {
  std::shared_ptr<const Dataset> dataset;  ///< It holds the columns below.
  const Column* target = nullptr;
  std::size_t rows = 0;                  ///< With a target, and a time if there is one.
  std::size_t parts = 0;                 ///< The dates, groups or distinct rows that its split deals out.
  std::size_t classes = 0;               ///< 0 for a number.
  std::vector<double> numbered_classes;  ///< Of a target that has just two whole numbers.
  std::vector<const Column*> features;
  std::vector<std::pair<const Column*, std::string>> left_out;  ///< Each with the reason.
  const Column* time = nullptr;
  const Column* group = nullptr;  ///< An identifier that several rows share.
  bool has_copies = false;        ///< More rows repeat others than chance explains.
};

/// Throws InputError if the target is none to learn.
TableFacts survey_table(Table table, const std::string& target);

}  // namespace moviola
