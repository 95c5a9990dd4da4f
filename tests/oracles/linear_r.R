# Writes linear_r.json: what glmnet, MASS, leaps and step() make of the tables in linear.json.
# Run it in this folder: Rscript linear_r.R
suppressMessages({
  library(glmnet)
  library(jsonlite)
})
table <- fromJSON("linear.json")
x <- table$x
colnames(x) <- paste0("x", 1:6)
shown <- x[1:5, ]
frame <- data.frame(x, club = factor(table$club))

net <- function(target, family, penalty, alpha, weights = NULL) {
  fit <- glmnet(x, target, family = family, weights = weights, alpha = alpha, lambda = penalty * 2^(6:0),
                thresh = 1e-16, maxit = 1e7)
  unname(drop(predict(fit, shown, s = penalty, type = "response")))
}
stepped <- function(target, family, direction, price) {
  data <- cbind(frame, target = target)
  full <- glm(target ~ ., family, data)
  start <- if (direction == "backward") full else glm(target ~ 1, family, data)
  fit <- step(start, list(lower = ~1, upper = formula(full)), direction = direction, k = price, trace = 0)
  I(intersect(names(frame), labels(terms(fit))))
}
tested <- function(target, family, test, level) {
  data <- cbind(frame, target = target)
  kept <- names(frame)
  repeat {
    drops <- drop1(glm(reformulate(kept, "target"), family, data), test = test)[-1, ]
    p <- drops[[ncol(drops)]]
    if (max(p) < level) return(I(kept))
    kept <- kept[-which.max(p)]
  }
}
subsets <- summary(leaps::regsubsets(table$wide_x[, 1:9], table$wide_y, nvmax = 9))

oracle <- list(
  lasso = net(table$y, "gaussian", 0.1, 1),
  weighted_lasso = net(table$y, "gaussian", 0.1, 1, table$weights),
  binomial = net(table$two, "binomial", 0.03, 1),
  weighted_binomial_net = net(table$two, "binomial", 0.05, 0.5, table$weights),
  multinomial = net(table$three, "multinomial", 0.02, 1),
  lda = unname(predict(MASS::lda(x, table$three), shown)$posterior),
  qda = unname(predict(MASS::qda(x, table$three), shown)$posterior),
  best_subsets = lapply(1:9, function(count) I(unname(which(subsets$which[count, -1])) - 1)),
  best_bic_count = unname(which.min(subsets$bic)),
  forward_aic = stepped(table$y, gaussian, "forward", 2),
  backward_bic = stepped(table$y, gaussian, "backward", log(72)),
  backward_tested = tested(table$y, gaussian, "F", 0.01),
  class_forward_bic = stepped(table$two, binomial, "forward", log(72)),
  class_backward_aic = stepped(table$two, binomial, "backward", 2),
  class_backward_tested = tested(table$two, binomial, "LRT", 0.05)
)
writeLines(toJSON(oracle, digits = 10, auto_unbox = TRUE, pretty = TRUE), "linear_r.json")
