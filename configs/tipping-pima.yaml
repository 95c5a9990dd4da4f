# Section 4.4 of Tipping (2001). experiments/tipping/README.md has the citation and the assumptions.
title: Relevance and support vector machines on the Pima diabetes data
seed: 1
repeats: 100 # They differ only in the folds that choose gamma and c.
dataset:
  url: https://raw.githubusercontent.com/vincentarelbundock/Rdatasets/1dcc2bf5f955cc1224a3e1307256e1fe86b68dae/csv/MASS/Pima.tr.csv
  sha256: 78e6284c75bf81eaae97815f7d0dd2992a119629ec6622de7918258311c32a7a
  target: type
features: {exclude: [rownames]}
split:
  type: file
  url: https://raw.githubusercontent.com/vincentarelbundock/Rdatasets/1dcc2bf5f955cc1224a3e1307256e1fe86b68dae/csv/MASS/Pima.te.csv
  sha256: b00bf6540cce6b6bc44ea65a149da3142b2039b37980dbcdf18d3750fc9db032
model:
  sweep:
    - {type: rvc, kernel: &width {type: rbf, gamma: {tune: [0.003, 0.01, 0.03, 0.1, 0.3]}}}
    - {type: svc, kernel: *width, c: {tune: [0.1, 1, 10, 100]}}
tuning: {folds: 5}
metrics: [error_rate]

# 0.022 is the standard error of an error rate of 20% on 332 rows.
expect:
  - {metric: error_rate, where: {model: rvc}, value: 0.196, tolerance: 0.022, source: &table section 4.4}
  - {metric: error_rate, where: {model: svc}, value: 0.201, tolerance: 0.022, source: *table}
  - {metric: vectors, where: {model: rvc}, value: 4, interval: 0.99, source: *table}
  - {metric: vectors, where: {model: svc}, value: 109, interval: 0.99, source: *table}
