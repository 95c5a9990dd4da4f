# The peer of arima.py: Rscript arima.R TABLE STEPS p d q [P D Q PERIOD]. Each column of TABLE is a series.
# It prints its wall seconds, CPU seconds and mean log likelihood.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.table(arguments[1])
steps <- as.integer(arguments[2])
orders <- as.integer(arguments[-(1:2)])
seasonal <- if (length(orders) > 3) list(order = orders[4:6], period = orders[7]) else list(order = c(0, 0, 0))

log_likelihood <- function(series) {
  fit <- suppressWarnings(arima(series, order = orders[1:3], seasonal = seasonal, include.mean = FALSE))
  suppressWarnings(predict(fit, n.ahead = steps))
  fit$loglik
}

invisible(predict(arima(lh, order = c(1, 0, 1))))
times <- system.time(likelihoods <- sapply(table, log_likelihood))
cat(times[["elapsed"]], times[["user.self"]] + times[["sys.self"]], format(mean(likelihoods), digits = 12), "\n")
