// The peer of lms.py: lms_armadillo TABLE RATE FITS INPUTS...
// It prints its wall seconds, CPU seconds and mean validation error.
#include "stopwatch.hpp"
#include "support/plain_lms.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv, argv + argc);
  arma::mat table;
  table.load(arguments.at(1), arma::raw_ascii);
  const double rate = std::stod(arguments.at(2));
  const int fits = std::stoi(arguments.at(3));

  const Stopwatch stopwatch;
  double error = 0;
  for (int at = 4; at < argc; ++at) {
    const arma::mat x = table.head_cols(std::stoul(arguments[at]));
    for (int fit = 0; fit < fits; ++fit) {
      error += moviola::test::plain_lms(x, table.tail_cols(1), rate, moviola::Random(fit)).validation_error;
    }
  }
  stopwatch.report(error / fits / (argc - 4));
}
