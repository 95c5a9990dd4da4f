#include "preprocess/principal_axes.hpp"

#include <algorithm>
#include <vector>

#include "core/cancellation.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/random.hpp"
#include "numeric/regression/columns_simd.hpp"

// Armadillo can only find every eigenvector of a matrix.
extern "C" void dsyevr_(const char* job, const char* range, const char* triangle, const int* size,
                        double* matrix, const int* stride, const double* low, const double* high,
                        const int* first, const int* last, const double* tolerance, int* found,
                        double* values, double* vectors, const int* vectors_stride, int* support,
                        double* work, const int* work_size, int* integer_work, const int* integer_work_size,
                        int* status, std::size_t job_length, std::size_t range_length,
                        std::size_t triangle_length);

namespace moviola {
namespace {

/// So many columns of a wide table, or rows of a tall one, stay in the cache between two products.
constexpr arma::uword kPanelInCache = 64;

bool is_wide(const ScaledTable& table) { return table.x.n_cols > table.x.n_rows; }

/// Cuts X across its longer side, and calls `visit(panel, first)` with each piece.
template <class Visit>
void visit_panels(const ScaledTable& table, arma::uword length, Visit visit) {
  const bool wide = is_wide(table);
  const arma::uword end = std::max(table.x.n_rows, table.x.n_cols);
  arma::mat panel;
  for (arma::uword first = 0; first < end; first += length) {
    const arma::uword count = std::min(length, end - first);
    panel.set_size(wide ? table.x.n_rows : count, wide ? count : table.x.n_cols);
    for (arma::uword at = 0; at < panel.n_cols; ++at) {
      const arma::uword column = wide ? first + at : at;
      rescale_column(table.x.colptr(column) + (wide ? 0 : first), panel.n_rows, table.centre[column],
                     table.factor[column], panel.colptr(at));
    }
    visit(panel, first);
  }
}

/// The smaller of X'X and XX', which is not worked out until that pays.
class CrossProducts {
 public:
  explicit CrossProducts(const ScaledTable& table) : table_(table), wide_(is_wide(table)) {}

  [[nodiscard]] arma::uword side() const { return std::min(table_.x.n_rows, table_.x.n_cols); }

  const arma::mat& whole() {
    if (!whole_.empty()) return whole_;
    require_model_memory(4.0 * sizeof(double) * side() * side(), "pca");
    whole_.zeros(side(), side());
    // Adding a panel's products to the rest should cost little beside working them out.
    visit_panels(table_, std::max<arma::uword>(1024, 2 * side()), [&](const arma::mat& panel, arma::uword) {
      whole_ += wide_ ? arma::mat(panel * panel.t()) : arma::mat(panel.t() * panel);
    });
    return whole_;
  }

  arma::mat times(const arma::mat& block) {
    // The whole matrix costs as much as passing so many vectors through X and back, and few searches end
    // within six blocks.
    const arma::uword worth = side() / 6;
    passed_ += block.n_cols;
    if (std::max(passed_, 6 * block.n_cols) > worth) return whole() * block;
    arma::mat image(arma::size(block));
    visit_panels(table_, kPanelInCache, [&](const arma::mat& panel, arma::uword) {
      if (wide_) {
        image += panel * arma::mat(panel.t() * block);
      } else {
        image += panel.t() * arma::mat(panel * block);
      }
    });
    return image;
  }

 private:
  const ScaledTable& table_;
  bool wide_;
  arma::uword passed_ = 0;
  arma::mat whole_;
};

PrincipalAxes all_axes(const arma::mat& products) {
  PrincipalAxes axes;
  if (!arma::eig_sym(axes.squares, axes.vectors, products)) throw FitError("pca cannot factorise the inputs");
  return {arma::reverse(axes.squares), arma::fliplr(axes.vectors)};
}

/// It reads only the upper triangle.
PrincipalAxes largest_axes(arma::mat products, arma::uword wanted) {
  const int size = static_cast<int>(products.n_rows);
  const int first = size + 1 - static_cast<int>(wanted);
  const int work_size = 128 * size;
  const double unused = 0;
  arma::vec values(size);
  arma::mat vectors(size, wanted);
  std::vector<double> work(work_size);
  std::vector<int> integer_work(work_size);
  std::vector<int> support(2 * wanted);
  int found = 0;
  int status = 0;
  dsyevr_("V", "I", "U", &size, products.memptr(), &size, &unused, &unused, &first, &size, &unused, &found,
          values.memptr(), vectors.memptr(), &size, support.data(), work.data(), &work_size,
          integer_work.data(), &work_size, &status, 1, 1, 1);
  if (status != 0 || found != static_cast<int>(wanted)) throw FitError("pca cannot factorise the inputs");
  return {arma::reverse(values.head(wanted)), arma::fliplr(vectors)};
}

/// The second round mends rounding, and the arbitrary columns that the first gives to a block of low rank.
arma::mat orthonormal_beyond(const arma::mat& basis, arma::mat block) {
  for (int round = 0; round < 2; ++round) {
    if (!basis.empty()) block -= basis * arma::mat(basis.t() * block);
    arma::mat unused;
    if (!arma::qr_econ(block, unused, arma::mat(block))) throw FitError("pca cannot factorise the inputs");
  }
  return block;
}

/// Block Lanczos with full reorthogonalisation (Golub and Underwood 1977). A block as wide as the axes wanted
/// finds equal eigenvalues too. Nothing if the search would cost more than reducing the whole matrix.
std::optional<PrincipalAxes> leading_axes(CrossProducts& products, arma::uword wanted,
                                          const std::stop_token& stop) {
  const arma::uword width = (wanted + 5) / 4 * 4;
  const arma::uword most = products.side() / 5;
  if (8 * width > most) return std::nullopt;
  arma::mat block(products.side(), width);
  Random random(0);  // Any start gives the same axes, but for rounding.
  block.imbue([&] { return random.uniform(-1, 1); });
  arma::mat basis;
  arma::mat images;     // The products times the basis.
  arma::mat projected;  // The upper triangle of the basis' times those.
  for (arma::uword next_test = 3 * width; basis.n_cols + width <= most;) {
    stop_if_requested(stop);
    block = orthonormal_beyond(basis, std::move(block));
    basis = arma::join_rows(basis, block);
    block = products.times(block);
    images = arma::join_rows(images, block);
    projected.resize(basis.n_cols, basis.n_cols);
    projected.tail_cols(width) = basis.t() * block;
    if (basis.n_cols < next_test) continue;
    next_test = basis.n_cols * 9 / 8;

    const auto [squares, mixes] = largest_axes(projected, wanted);
    PrincipalAxes axes{squares, basis * mixes};
    const arma::mat misses = (images * mixes - axes.vectors * arma::diagmat(axes.squares)) / axes.squares[0];
    // The second term is the rounding of the products themselves.
    const arma::vec allowed = 1e-10 * axes.squares / axes.squares[0] + 1e-14;
    if (arma::all(arma::sqrt(arma::sum(arma::square(misses))).t() <= allowed)) return axes;
  }
  return std::nullopt;
}

}  // namespace

PrincipalAxes principal_axes(const ScaledTable& table, std::optional<arma::uword> wanted,
                             const std::stop_token& stop) {
  constexpr arma::uword kSmallSide = 100;
  CrossProducts products(table);
  if (!wanted || products.side() <= kSmallSide || *wanted > products.side() / 8)
    return all_axes(products.whole());
  if (std::optional<PrincipalAxes> leading = leading_axes(products, *wanted, stop))
    return std::move(*leading);
  return largest_axes(products.whole(), *wanted);
}

arma::mat loadings_of(const ScaledTable& table, const arma::mat& vectors) {
  if (!is_wide(table)) return vectors;
  arma::mat loadings(table.x.n_cols, vectors.n_cols);
  visit_panels(table, kPanelInCache, [&](const arma::mat& panel, arma::uword first) {
    loadings.rows(first, first + panel.n_cols - 1) = panel.t() * vectors;
  });
  return arma::normalise(loadings);
}

}  // namespace moviola
