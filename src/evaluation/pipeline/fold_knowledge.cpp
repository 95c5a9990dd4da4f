#include "evaluation/pipeline/fold_knowledge.hpp"

namespace moviola {

Knowledge knowledge_of_fold(const Design& design, Foresight foresight, std::size_t last_trained,
                            std::size_t last_tested) {
  const Problem& problem = *design.problem;
  Knowledge knowledge{.first_unseen = last_trained + 1,
                      .sees_new_values = design.sees_new_values || !foresight.looks_forward};
  std::size_t next = knowledge.first_unseen;
  while (next < last_tested && !problem.takes_part(next)) ++next;
  const std::size_t start =
      next > knowledge.first_unseen ? design.split->test_start(problem, knowledge.first_unseen, next) : next;
  const RowTimes time(problem);
  // A row of the test period that was dropped is no more known than the others. Only those that open a series
  // are, since it could not be forecast without them.
  knowledge.is_withheld = [&problem, time, start, last_trained](std::size_t row) {
    return problem.takes_part(row) || (time(row) >= time(start) && time(row) > time(last_trained) &&
                                       !problem.timeline().is_opening(row));
  };
  if (foresight.reach == 0) return knowledge;
  const Rows dates = time.new_dates(last_trained, last_tested);
  for (std::size_t at = foresight.reach; at < dates.size(); at += foresight.reach)
    knowledge.renewals.push_back(dates[at]);
  return knowledge;
}

}  // namespace moviola
