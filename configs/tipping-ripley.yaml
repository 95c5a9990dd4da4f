# Tipping (2001) on Ripley's mixture. experiments/tipping/README.md has the citation and the assumptions.
title: Relevance and support vector machines on Ripley's mixture
seed: 1
repeats: 200
dataset:
  url: https://raw.githubusercontent.com/vincentarelbundock/Rdatasets/1dcc2bf5f955cc1224a3e1307256e1fe86b68dae/csv/MASS/synth.tr.csv
  sha256: a0360161d301dbffab7bfb5d19b4904b1d6dd501c2d1937b0fec3a0bfe1b7c1e
  target: yc
features: [xs, ys]
split:
  type: file
  url: https://raw.githubusercontent.com/vincentarelbundock/Rdatasets/1dcc2bf5f955cc1224a3e1307256e1fe86b68dae/csv/MASS/synth.te.csv
  sha256: 23341cd6a168ae07f3bb7de0ee5dbd085a022b7482f53f2a4dde2691d083b4ed
  train_count: 100
input_scaling: none
model:
  sweep:
    - {type: rvc, kernel: &width {type: rbf, gamma: 4}}
    - {type: svc, kernel: *width, c: {tune: [0.1, 1, 10, 100]}}
tuning: {folds: 5}
metrics: [error_rate]

# The paper has one unpublished draw of 100 rows, so its figures must lie among those of our draws.
expect:
  - {metric: error_rate, where: {model: rvc}, value: 0.093, interval: 0.99, source: &paper Tipping (2001)}
  - {metric: error_rate, where: {model: svc}, value: 0.106, interval: 0.99, source: *paper}
  - {metric: vectors, where: {model: rvc}, value: 4, interval: 0.99, source: *paper}
  - {metric: vectors, where: {model: svc}, value: 38, interval: 0.99, source: *paper}
