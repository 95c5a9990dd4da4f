#include "numeric/kernel_matrix.hpp"

#include <algorithm>
#include <cmath>

#include "core/cancellation.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"

namespace moviola {
namespace {

/// A tile's dot products, distances and values fit in a level 2 cache together.
constexpr arma::uword kKernelTile = 96;
/// Past a level 3 cache, computing a tile again is about as quick as reading it back.
constexpr std::size_t kKeptTileBytes = 16 * kMiB;
/// With fewer inputs, computing a distance takes less time than fetching it from memory.
constexpr arma::uword kInputsWorthSharing = 24;
constexpr std::size_t kSharedMeasureBytes = 256 * kMiB;

}  // namespace

PackedRows::PackedRows(const arma::mat& x)
    : panels_(kPanelRows * x.n_cols, whole_panel_rows(x.n_rows) / kPanelRows) {
  for (arma::uword input = 0; input < x.n_cols; ++input) {
    for (arma::uword row = 0; row < x.n_rows; ++row) {
      panels_.at(input * kPanelRows + row % kPanelRows, row / kPanelRows) = x.at(row, input);
    }
  }
}

void PackedRows::measure(PairMeasure measure, arma::uword first, arma::uword count, const arma::mat& points,
                         arma::mat& out) const {
  out.set_size(whole_panel_rows(count), points.n_cols);
  measure_pairs(measure, panels_.memptr() + first * points.n_rows, out.n_rows, points.n_rows, points.memptr(),
                points.n_cols, out.memptr());
}

Kernel kernel_for(const KernelOptions& options, const arma::mat& x) {
  const Kernel kernel = options.resolve(x.n_cols, arma::accu(arma::var(x, 1, 0)));
  // The largest value is on the diagonal. The SVMs keep values in single precision, and the RVM squares sums
  // of their squares.
  constexpr double kLargestValue = 1e30;
  double largest = kernel.rho2;
  if (kernel.rho1 != 0) {
    const arma::vec lengths = arma::sum(arma::square(x), 1);
    largest += kernel.rho1 * std::pow(kernel.scale * lengths.max() + kernel.offset, kernel.degree);
  }
  if (!(largest <= kLargestValue)) {
    throw FitError("the kernel's values pass 1e30; scale the inputs or lower the degree");
  }
  return kernel;
}

void for_each_kernel_block(const Kernel& kernel, const arma::mat& x, const arma::mat& points,
                           const std::function<void(arma::uword, arma::uword, const arma::mat&)>& use) {
  constexpr arma::uword kBlockRows = 2 * kPanelRows;
  const PackedRows packed(x);
  arma::mat dots;
  arma::mat distances;
  arma::mat design;
  for (arma::uword first = 0; first < x.n_rows; first += kBlockRows) {
    const arma::uword count = std::min(kBlockRows, x.n_rows - first);
    if (kernel.rho1 != 0) packed.measure(PairMeasure::dot_product, first, count, points, dots);
    if (kernel.rho2 != 0) packed.measure(PairMeasure::squared_distance, first, count, points, distances);
    design.set_size(whole_panel_rows(count), points.n_cols + 1);
    kernel_values(kernel, dots.memptr(), distances.memptr(), design.n_rows * points.n_cols, design.memptr());
    design.tail_cols(1).ones();
    use(first, count, design);
  }
}

KernelMatrix::KernelMatrix(const Kernel& kernel, const arma::mat& x, const Memo& memo, std::stop_token stop)
    : kernel_(kernel), stop_(std::move(stop)), rows_(x), points_(x.t()) {
  const std::size_t bytes = sizeof(double) * whole_panel_rows(size()) * size();
  if (x.n_cols < kInputsWorthSharing || bytes > kSharedMeasureBytes) return;
  const auto shared = [&](const char* key, PairMeasure measure) {
    return memo.get<arma::mat>(key, bytes, [&] {
      arma::mat all(whole_panel_rows(size()), size(), arma::fill::none);
      for (arma::uword first = 0; first < size(); first += kKernelTile) {
        const arma::uword count = std::min(kKernelTile, size() - first);
        stop_if_requested(stop_);
        arma::mat part(all.colptr(first), all.n_rows, count, false, true);
        rows_.measure(measure, 0, size(), points_.cols(first, first + count - 1), part);
      }
      return all;
    });
  };
  if (kernel.rho1 != 0) all_dots_ = shared("dot products", PairMeasure::dot_product);
  if (kernel.rho2 != 0) all_distances_ = shared("squared distances", PairMeasure::squared_distance);
}

arma::uword KernelMatrix::columns_at_the_cost_of_one() const {
  return points_.n_rows >= kInputsWorthSharing && !all_dots_ && !all_distances_ ? 4 : 1;
}

arma::vec KernelMatrix::diagonal() const {
  arma::vec lengths(whole_panel_rows(size()));
  if (kernel_.rho1 != 0 && !points_.is_empty())
    lengths.head(size()) = arma::sum(arma::square(points_), 0).t();
  const arma::vec distances(lengths.n_elem);
  arma::vec values(size());
  kernel_values(kernel_, lengths.memptr(), distances.memptr(), size(), values.memptr());
  return values;
}

void KernelMatrix::block(arma::uword first, arma::uword count, const arma::uvec& which, double* out,
                         arma::uword stride) {
  stop_if_requested(stop_);
  if (!all_dots_ && !all_distances_) {
    const arma::mat points = points_.cols(which);
    if (kernel_.rho1 != 0) rows_.measure(PairMeasure::dot_product, first, count, points, dots_);
    if (kernel_.rho2 != 0) rows_.measure(PairMeasure::squared_distance, first, count, points, distances_);
  }
  for (arma::uword column = 0; column < which.n_elem; ++column) {
    const auto source = [&](const std::shared_ptr<const arma::mat>& all, const arma::mat& latest) {
      return all ? all->colptr(which[column]) + first : latest.memptr() + column * latest.n_rows;
    };
    kernel_values(kernel_, source(all_dots_, dots_), source(all_distances_, distances_), count,
                  out + column * stride);
  }
}

void KernelMatrix::columns(const arma::uvec& which, double* out) {
  constexpr arma::uword kColumns = 16;
  constexpr arma::uword kRows = kKernelTile * kKernelTile / kColumns;
  for (arma::uword column = 0; column < which.n_elem; column += kColumns) {
    const arma::uvec some = which.subvec(column, std::min(column + kColumns, which.n_elem) - 1);
    for (arma::uword row = 0; row < size(); row += kRows) {
      block(row, std::min(kRows, size() - row), some, out + column * size() + row, size());
    }
  }
}

arma::mat KernelMatrix::premultiply(const arma::mat& vectors, arma::vec* squared_norms) {
  if (squared_norms != nullptr) squared_norms->zeros(size());
  arma::mat product(vectors.n_rows, size());
  const arma::uword triangle = size() * (size() + kKernelTile) / 2;
  const bool keep = triangle * sizeof(double) <= kKeptTileBytes;
  const bool compute = !keep || tiles_.is_empty();
  tiles_.set_size(keep ? triangle : kKernelTile * kKernelTile);
  double* memory = tiles_.memptr();
  for (arma::uword left = 0; left < size(); left += kKernelTile) {
    const arma::uword width = std::min(kKernelTile, size() - left);
    const arma::uvec which = arma::regspace<arma::uvec>(left, left + width - 1);
    arma::mat left_product(product.colptr(left), vectors.n_rows, width, false, true);
    // Each tile below the diagonal also serves, transposed, for its mirror image.
    for (arma::uword top = left; top < size(); top += kKernelTile) {
      const arma::uword height = std::min(kKernelTile, size() - top);
      if (compute) block(top, height, which, memory, height);
      const arma::mat tile(memory, height, width, false, true);
      if (keep) memory += tile.n_elem;
      left_product += vectors.cols(top, top + height - 1) * tile;
      if (top != left) {
        arma::mat top_product(product.colptr(top), vectors.n_rows, height, false, true);
        top_product += vectors.cols(left, left + width - 1) * tile.t();
      }
      if (squared_norms == nullptr) continue;
      add_squares(tile.memptr(), height, width, squared_norms->memptr() + left,
                  top != left ? squared_norms->memptr() + top : nullptr);
    }
  }
  return product;
}

}  // namespace moviola
