# The peer of lasso.py: Rscript lasso.R TABLE FAMILY HIGHEST LOWEST. The target is the table's last column.
# It prints its wall seconds, CPU seconds and best RMSE or log loss. Reading the table is not timed.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
table <- as.matrix(read.csv(arguments[1]))
x <- table[, -ncol(table)]
y <- table[, ncol(table)]
family <- arguments[2]
penalties <- exp(seq(log(as.numeric(arguments[3])), log(as.numeric(arguments[4])), length.out = 100))
fold <- rep(1:5, each = length(y) / 5)

# Quicker than cv.glmnet, which also fits all the rows.
best_error <- function() {
  losses <- sapply(1:5, function(held) {
    fit <- glmnet(x[fold != held, ], y[fold != held], family = family, lambda = penalties)
    scores <- predict(fit, x[fold == held, ])
    truth <- y[fold == held]
    colMeans(if (family == "gaussian") (scores - truth)^2 else log1p(exp(scores)) - truth * scores)
  })
  least <- min(rowMeans(losses))
  if (family == "gaussian") sqrt(least) else least
}

invisible(best_error())
times <- system.time(error <- best_error())
cat(times[["elapsed"]], times[["user.self"]] + times[["sys.self"]], format(error, digits = 12), "\n")
