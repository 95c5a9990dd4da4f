# Projection pursuit regression, from R's own stats package.
source("moviola_worker.R")

serve(
  fit = function(x, y, options, weights) ppr(as.matrix(x), y, nterms = options$terms),
  predict = function(model, x) predict(model, as.matrix(x)),
  task = "regression"
)
