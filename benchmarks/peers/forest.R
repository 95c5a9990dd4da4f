# The peer of trees.py: Rscript forest.R TRAIN TEST TREES MTRY CLASSIFIES.
# It prints its wall seconds, CPU seconds and test error: the RMSE, or the share of right classes.
arguments <- commandArgs(trailingOnly = TRUE)
train <- read.csv(arguments[1])
test <- read.csv(arguments[2])
classifies <- arguments[5] == "True"
if (classifies) train$y <- factor(train$y)
x <- as.matrix(train[names(train) != "y"])
invisible(loadNamespace("ranger"))

times <- system.time({
  forest <- ranger::ranger(x = x, y = train$y, num.trees = as.integer(arguments[3]), mtry = as.integer(arguments[4]),
                           min.node.size = 1, oob.error = FALSE, num.threads = 1, verbose = FALSE, seed = 1)
  predicted <- predict(forest, test, num.threads = 1, verbose = FALSE)$predictions
})
figure <- if (classifies) mean(as.character(predicted) == test$y) else sqrt(mean((predicted - test$y)^2))
cat(times[["elapsed"]], times[["user.self"]] + times[["sys.self"]], format(figure, digits = 12), "\n")
