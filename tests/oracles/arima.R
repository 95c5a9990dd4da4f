# Writes arima.json: Rscript tests/oracles/arima.R > tests/oracles/arima.json. It needs jsonlite.
steps <- 14
later_steps <- 9

# R stands a large variance, kappa, in for the unknown first levels. A smaller one biases the fit, and from 1e9 on
# rounding spoils the standard errors.
fit_of <- function(values, case, fixed = NULL) {
  arima(values, case$order, list(order = case$seasonal[1:3], period = case$seasonal[4]),
    xreg = if (case$drift) cbind(drift = seq_along(values)), fixed = fixed, transform.pars = is.null(fixed),
    method = "ML", kappa = 1e7, SSinit = "Rossignol2011", optim.control = list(reltol = 1e-14, maxit = 2000))
}

forecast_of <- function(fit, sigma2, known, case) {
  fit$sigma2 <- sigma2
  forecast <- KalmanForecast(steps, fit$model)
  constant <- if (case$drift) fit$coef[["drift"]] * (known + 1:steps) else sum(fit$coef["intercept"], na.rm = TRUE)
  list(value = forecast$pred + constant, sd = sqrt(sigma2 * forecast$var))
}

case <- function(name, order, seasonal = c(0, 0, 0, 1), ar = NULL, ma = NULL, gaps = NULL, drift = FALSE, rows = 96) {
  case <- list(order = order, seasonal = seasonal, drift = drift)
  all <- as.numeric(arima.sim(list(ar = ar, ma = ma), rows + later_steps)) + if (drift) 0.5 else 0
  for (lag in c(rep(1, order[2]), rep(seasonal[4], seasonal[2]))) all <- tail(diffinv(all, lag), length(all))
  all <- round(all + 3, 2)
  all[c(gaps, rows + c(3, later_steps))] <- NA
  fit <- fit_of(all[1:rows], case)
  spec <- paste0("{type: arima, order: [", toString(order), "]",
    if (seasonal[4] > 1) paste0(", seasonal: [", toString(seasonal), "]"), if (drift) ", constant: true", "}")
  list(name = name, spec = spec, series = all[1:rows], later = all[-(1:rows)],
    names = I(sub("intercept", "mean", names(fit$coef))), values = I(unname(fit$coef)),
    standard_errors = I(unname(sqrt(diag(fit$var.coef)))), sigma2 = fit$sigma2, log_likelihood = fit$loglik,
    forecast = forecast_of(fit, fit$sigma2, rows, case),
    after = forecast_of(fit_of(all, case, fit$coef), fit$sigma2, length(all), case))
}

set.seed(1)
airline <- c(-0.4, rep(0, 10), -0.6, 0.24)
cases <- list(
  case("plain", c(2, 0, 1), ar = c(0.5, -0.4), ma = 0.5),
  case("drift", c(1, 1, 1), ar = 0.6, ma = 0.3, drift = TRUE),
  case("twice differenced", c(0, 2, 2), ma = c(-0.5, 0.3)),
  case("airline", c(0, 1, 1), c(0, 1, 1, 12), ma = airline),
  case("every kind of term", c(1, 0, 1), c(1, 0, 1, 4), ar = c(0.5, 0, 0, 0.6, -0.3), ma = c(0.4, 0, 0, 0.3, 0.12)),
  case("overlapping lags", c(2, 0, 0), c(2, 0, 0, 2), ar = c(0.5, -0.3, 0.1, 0.3)),
  case("plain with gaps", c(2, 0, 1), ar = c(0.5, -0.4), ma = 0.5, gaps = c(2, 20:27, 50, 95)),
  case("drift with gaps", c(1, 1, 1), ar = 0.6, ma = 0.3, drift = TRUE, gaps = c(2, 3, seq(10, 90, 7), 95)),
  case("gaps among the first levels", c(1, 2, 0), ar = 0.5, gaps = c(2, 3, 5, 40:44)),
  case("airline with gaps", c(0, 1, 1), c(0, 1, 1, 12), ma = airline, gaps = c(3, 7, 8, 13, 15, 27, 50:55, 90, 94)),
  case("seasonal drift with gaps", c(1, 0, 0), c(1, 1, 0, 4), ar = c(0.5, 0, 0, -0.4, 0.2), drift = TRUE,
    gaps = c(2, 6, 30:36, 94))
)
lines <- sapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = I(9), na = "null")
cat("[\n", paste(lines, collapse = ",\n"), "\n]\n", sep = "")
