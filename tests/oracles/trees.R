# For trees.py: Rscript trees.R TABLE TRAINING_ROWS SEEDS TREES MTRY CLASSIFIES. It prints each seed's test
# error (the mean squared error, or the Brier score of the votes) and out-of-bag error.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.table(arguments[1])
counts <- as.integer(arguments[2:5])
classifies <- arguments[6] == "True"
x <- table[, -ncol(table)]
y <- table[, ncol(table)]
if (classifies) y <- factor(y)
train <- seq_len(counts[1])

for (seed in seq_len(counts[2])) {
  # ranger seeds tree i with i * seed, so small seeds would share trees.
  forest <- ranger::ranger(x = x[train, ], y = y[train], num.trees = counts[3], mtry = counts[4],
                           min.node.size = 1, seed = 1000003 + 1009 * seed, num.threads = 1)
  votes <- predict(forest, x[-train, ], predict.all = TRUE, num.threads = 1)$predictions
  error <- if (classifies) {
    sum(sapply(seq_len(nlevels(y)), function(k) mean((rowMeans(votes == k) - (as.integer(y[-train]) == k))^2)))
  } else {
    mean((rowMeans(votes) - y[-train])^2)
  }
  cat(error, forest$prediction.error, "\n")
}
