#include "support/quiniela.hpp"

#include "support/paths.hpp"

namespace moviola::test {

Samples prueba2_samples(arma::uword inputs) {
  arma::mat table;
  arma::field<std::string> header;
  if (!table.load(arma::csv_name(source_folder() / "experiments/quiniela/pairings.csv", header))) {
    throw std::runtime_error("cannot read pairings.csv");
  }
  constexpr arma::uword kExtraCopies = 8;
  const arma::mat minority = table.rows(arma::find(table.tail_cols(1) > 1));
  table = arma::join_cols(table, arma::repmat(minority, kExtraCopies, 1));
  Samples samples;
  samples.x = table.head_cols(inputs);
  samples.y = table.tail_cols(1);
  return samples;
}

}  // namespace moviola::test
