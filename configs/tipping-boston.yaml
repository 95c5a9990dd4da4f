# Section 4.4 of Tipping (2001). experiments/tipping/README.md has the citation and the assumptions.
title: Relevance and support vector machines on the Boston housing data
seed: 1
repeats: 100
dataset:
  url: https://raw.githubusercontent.com/vincentarelbundock/Rdatasets/1dcc2bf5f955cc1224a3e1307256e1fe86b68dae/csv/MASS/Boston.csv
  sha256: 654ae93c04416defb2b3752951a7f4357d5951c84c02371b80b48a4492337f86
  target: medv
features: {exclude: [rownames]}
split: {type: holdout, test_count: 25}
preprocess: [{type: minmax, range: [-1, 1]}]
target_scaling: none
model:
  sweep:
    - {type: rvm, kernel: &width {type: rbf, gamma: {tune: [0.125, 0.25, 0.5, 1]}}}
    - {type: svr, kernel: *width, c: 100, epsilon: 2}
tuning: {folds: 5}
metrics: [mse]

# A mean of 100 splits has a standard error of 0.7, so the gap between two has one of 1. The tolerance is twice that.
expect:
  - {metric: mse, where: {model: svr}, value: 8.04, tolerance: 2, source: &table section 4.4}
  - {metric: mse, where: {model: rvm}, value: 7.46, tolerance: 2, source: *table,
     differs: &unknown "an independent rerun misses it too; the paper's splits and scaling are not known"}
  - {claim: The RVM beats the SVM, metric: mse, where: {model: rvm}, beats: {model: svr}, source: *table,
     differs: *unknown}
  - {metric: vectors, where: {model: svr}, value: 142.8, interval: 0.99, source: *table,
     differs: "the count follows epsilon, and ours is an assumption"}
  - {metric: vectors, where: {model: rvm}, value: 39.0, interval: 0.99, source: *table}
