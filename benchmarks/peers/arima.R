# The peer of arima.py: Rscript arima.R TABLE STEPS. Each column of TABLE is a series.
# It prints its wall seconds, CPU seconds and mean log likelihood.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.table(arguments[1])
steps <- as.integer(arguments[2])

log_likelihood <- function(series) {
  fit <- suppressWarnings(arima(series, order = c(2, 1, 2)))
  suppressWarnings(predict(fit, n.ahead = steps))
  fit$loglik
}

invisible(log_likelihood(table[[1]]))
times <- system.time(likelihoods <- sapply(table, log_likelihood))
cat(times[["elapsed"]], times[["user.self"]] + times[["sys.self"]], format(mean(likelihoods), digits = 12), "\n")
