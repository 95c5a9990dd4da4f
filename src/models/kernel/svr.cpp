#include <fmt/format.h>
#include <libsvm/svm.h>

#include <charconv>
#include <mutex>

#include "core/limits.hpp"
#include "models/kernel/kernel_expansion.hpp"
#include "models/kernel/kernel_models.hpp"
#include "numeric/kernel_matrix.hpp"

namespace moviola {
namespace {

/// Fixed inside LIBSVM, for any problem that fits in memory here.
constexpr int kLibsvmIterationCap = 10'000'000;

/// LIBSVM gives its iteration count only in a message, to one hook for the whole process.
thread_local int libsvm_iterations = 0;

void note_libsvm_iterations(const char* message) {
  constexpr std::string_view kLabel = "#iter = ";
  const std::string_view text(message);
  if (const auto at = text.find(kLabel); at != std::string_view::npos) {
    std::from_chars(message + at + kLabel.size(), message + text.size(), libsvm_iterations);
  }
}

/// LIBSVM's precomputed form: for each row, its number from 1 and then its kernel values. They are looked up
/// by position, so no end marker is needed.
std::unique_ptr<svm_node[]> precomputed_nodes(KernelMatrix& matrix) {
  constexpr arma::uword kRowsAtOnce = 16;
  const arma::uword rows = matrix.size();
  auto nodes = std::make_unique_for_overwrite<svm_node[]>(rows * (rows + 1));
  svm_node* node = nodes.get();
  arma::mat values(rows, kRowsAtOnce, arma::fill::none);
  for (arma::uword row = 0; row < rows; ++row) {
    if (row % kRowsAtOnce == 0) {
      matrix.columns(arma::regspace<arma::uvec>(row, std::min(row + kRowsAtOnce, rows) - 1), values.memptr());
    }
    *node++ = {0, static_cast<double>(row + 1)};
    const double* value = values.colptr(row % kRowsAtOnce);
    for (arma::uword other = 0; other < rows; ++other) *node++ = {static_cast<int>(other + 1), value[other]};
  }
  return nodes;
}

struct SvrOptions {
  KernelOptions kernel;
  double c = 0;
  double epsilon = 0;
  double tolerance = 0;
};

class Svr : public Model {
 public:
  explicit Svr(const SvrOptions& options) : options_(options) {}
  [[nodiscard]] Traits traits() const override {
    return {.wants_scaled_inputs = true, .target_scaling = Scaling::standardize, .figures = {"vectors"}};
  }
  void check(const TrainingShape& shape) const override {
    require_model_memory(1.0 * (sizeof(svm_node) + sizeof(float)) * shape.rows * shape.rows,
                         "the SVR's kernel matrix");
  }

  [[nodiscard]] Fit fit(const Samples& samples, Random /*random*/) const override {
    static std::once_flag hooked;
    std::call_once(hooked, svm_set_print_string_function, note_libsvm_iterations);

    const arma::uword rows = samples.x.n_rows;
    const Kernel kernel = kernel_for(options_.kernel, samples.x);
    KernelMatrix matrix(kernel, samples.x, samples.memo);
    const auto nodes = precomputed_nodes(matrix);
    std::vector<svm_node*> row_starts(rows);
    for (arma::uword row = 0; row < rows; ++row) row_starts[row] = &nodes[row * (rows + 1)];
    arma::vec targets = samples.y;
    const svm_problem problem{static_cast<int>(rows), targets.memptr(), row_starts.data()};
    const svm_parameter parameters{.svm_type = EPSILON_SVR,
                                   .kernel_type = PRECOMPUTED,
                                   .cache_size = 1.0 * sizeof(float) * rows * (rows + 16) / kMiB,
                                   .eps = options_.tolerance,
                                   .C = options_.c,
                                   .p = options_.epsilon,
                                   .shrinking = 1};
    const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
    const std::unique_ptr<svm_model, decltype(destroy)> solved(svm_train(&problem, &parameters), destroy);

    arma::uvec support(solved->l);
    arma::vec weights(solved->l + 1);
    for (int vector = 0; vector < solved->l; ++vector) {
      support[vector] = solved->sv_indices[vector] - 1;
      weights[vector] = solved->sv_coef[0][vector];
    }
    weights.back() = -solved->rho[0];
    if (!weights.is_finite()) throw FitError("the SVR's weights overflowed; lower c or scale the target");
    return {.model = std::make_shared<KernelExpansion>("svr", kernel, samples.x.rows(support), weights),
            .figures = {{"vectors", {static_cast<double>(support.n_elem)}}},
            .cap_reached = libsvm_iterations >= kLibsvmIterationCap
                               ? fmt::format("LIBSVM stopped at {} iterations", kLibsvmIterationCap)
                               : ""};
  }

 private:
  SvrOptions options_;
};

}  // namespace

ModelType svr_type() {
  return {
      "svr", "Support vector regression with the epsilon-insensitive loss, solved by LIBSVM.",
      [](Parameters& parameters) {
        return std::make_shared<Svr>(SvrOptions{
            parameters.component("kernel", kernels(), "rbf", "The similarity of two rows."),
            parameters.real("c", 1, Range::above(0), "Cost of errors; larger follows the data more closely."),
            parameters.real("epsilon", 0.1, Range::at_least(0),
                            "Errors up to this size cost nothing. In units of the scaled target."),
            parameters.real("tolerance", 1e-3, Range::above(0),
                            "Stops when the optimality conditions hold to within this.")});
      },
      KernelExpansion::restore};
}

}  // namespace moviola
