// The peer of mlp.py: mlp_mlpack TABLE TRAINING_ROWS FITS adam|sgd RATE BATCH EPOCHS INIT_RANGE HIDDEN...
// It prints its wall seconds, CPU seconds and mean test RMSE.
#include <mlpack.hpp>

#include "stopwatch.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv, argv + argc);
  arma::mat table;
  table.load(arguments.at(1), arma::raw_ascii);
  arma::inplace_trans(table);
  const arma::uword rows = std::stoul(arguments.at(2));
  const int fits = std::stoi(arguments.at(3));
  const double rate = std::stod(arguments.at(5));
  const arma::uword batch = std::stoul(arguments.at(6));
  const arma::uword visits = rows * std::stoul(arguments.at(7));
  const double init_range = std::stod(arguments.at(8));
  const mlpack::RandomInitialization first_weights(-init_range, init_range);
  const arma::mat training = table.head_cols(rows);
  const arma::mat test = table.tail_cols(table.n_cols - rows);
  const arma::uword inputs = table.n_rows - 1;

  const Stopwatch stopwatch;
  double rmse = 0;
  for (int fit = 0; fit < fits; ++fit) {
    mlpack::RandomSeed(fit + 1);
    mlpack::FFN<mlpack::MeanSquaredError> network(mlpack::MeanSquaredError(), first_weights);
    for (int at = 9; at < argc; ++at) {
      network.Add<mlpack::Linear>(std::stoul(arguments[at]));
      network.Add<mlpack::ReLU>();
    }
    network.Add<mlpack::Linear>(1);
    constexpr double kNeverStop = -1;
    if (arguments[4] == "adam") {
      ens::Adam optimizer(rate, batch, 0.9, 0.999, 1e-8, visits, kNeverStop);
      network.Train(training.head_rows(inputs), training.row(inputs), optimizer);
    } else {
      // Its loss is the sum of squared errors, and ours half their mean.
      ens::StandardSGD optimizer(rate / 2 / batch, batch, visits, kNeverStop);
      network.Train(training.head_rows(inputs), training.row(inputs), optimizer);
    }
    arma::mat predictions;
    network.Predict(test.head_rows(inputs), predictions);
    rmse += arma::norm(predictions - test.row(inputs), "fro") / std::sqrt(test.n_cols) / fits;
  }
  stopwatch.report(rmse);
}
