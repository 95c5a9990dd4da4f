# Table 4.1 of The Elements of Statistical Learning. experiments/vowels-and-heart/README.md has the assumptions.
title: Three linear and quadratic classifiers of vowels
dataset:
  url: https://raw.githubusercontent.com/empathy87/The-Elements-of-Statistical-Learning-Python-Notebooks/1e2db4997082d00435d8cd006be7b0bcff5f0b5f/data/Vowel.txt
  sha256: 72766a12ee178b1d47437c841b11cfa76fdd03f1967a54b145cdf753e2c902ae
  target: y
features: {exclude: [row.names, is_train]}
variant:
  sweep:
    - {label: test, split: {type: given, test_where: {is_train: 0}}}
    - {label: training, dataset: {where: {is_train: 1}}, split: training}
model: {sweep: [lda, qda, {type: logistic, ridge: 0}]}
metrics: [error_rate]

expect:
  - {<<: &table {metric: error_rate, tolerance: 0.005, source: table 4.1}, where: {variant: test, model: lda}, value: 0.56}
  - {<<: *table, where: {variant: test, model: qda}, value: 0.53}
  - {<<: *table, where: {variant: test, model: logistic}, value: 0.51}
  - {<<: *table, where: {variant: training, model: lda}, value: 0.32}
  - {<<: *table, where: {variant: training, model: qda}, value: 0.01}
  - {<<: *table, where: {variant: training, model: logistic}, value: 0.22}
