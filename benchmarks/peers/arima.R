# The peer of arima.py: Rscript arima.R TABLE STEPS p d q [P D Q PERIOD]. Each column of TABLE is a series.
# It prints its wall seconds, CPU seconds and mean log likelihood.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.table(arguments[1])
steps <- as.integer(arguments[2])
orders <- as.integer(arguments[-(1:2)])
seasonal <- if (length(orders) > 3) list(order = orders[4:6], period = orders[7]) else list(order = c(0, 0, 0))

fit <- function(series, ...) {
  suppressWarnings(arima(series, order = orders[1:3], seasonal = seasonal, include.mean = FALSE, ...))
}

coefficients_of <- function(series) {
  # The default start of R's filter is the faster, but can fail with a long season.
  found <- tryCatch(fit(series), error = function(error) fit(series, SSinit = "Rossignol2011"))
  suppressWarnings(predict(found, n.ahead = steps))
  coef(found)
}

# Not timed. That start can also misstate a seasonal likelihood: see SSinit in ?arima.
log_likelihood <- function(series, coefficients) {
  fit(series, fixed = coefficients, transform.pars = FALSE, method = "ML", SSinit = "Rossignol2011")$loglik
}

invisible(predict(arima(lh, order = c(1, 0, 1))))
times <- system.time(found <- lapply(table, coefficients_of))
likelihoods <- mapply(log_likelihood, table, found)
cat(times[["elapsed"]], times[["user.self"]] + times[["sys.self"]], format(mean(likelihoods), digits = 12), "\n")
