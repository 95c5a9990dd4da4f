# Table 2 of Cortez and others (2009). experiments/wine/README.md has the citation and the assumptions.
title: The quality of red wine
seed: 1
repeats: 20
dataset:
  url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/winequality-red.csv
  sha256: c9614512e980f1cbd221c796daa97f00c4898c3cd1716863abac60f6cd1a522e
  column_names: [fixed_acidity, volatile_acidity, citric_acid, residual_sugar, chlorides, free_so2, total_so2, density,
                 ph, sulphates, alcohol, quality]
  target: quality
split: {type: kfold, folds: 5, copies: {sweep: [apart, together]}}
model:
  sweep:
    - linear
    - {type: svr, c: 3, epsilon: 0.014, kernel: {type: rbf, gamma: 1.141}}
metrics: [mae, {type: within, tolerance: 0.25}, {type: within, tolerance: 0.5}, {type: within, tolerance: 1}, kappa]

# 0.01 is about the standard error of each of these figures on so many wines.
expect:
  - {<<: &linear {where: {model: linear, split.copies: apart}, tolerance: 0.01, source: table 2}, metric: mae, value: 0.50}
  - {<<: *linear, metric: within_0.25, value: 0.312}
  - {<<: *linear, metric: within_0.5, value: 0.591}
  - {<<: *linear, metric: within_1, value: 0.886}
  - {<<: *linear, metric: kappa, value: 0.322}
  - {<<: &svr {where: {model: svr, split.copies: apart}, tolerance: 0.01, source: table 2}, metric: mae, value: 0.46,
     differs: &inputs the paper removes inputs and chooses the width in each fold; this keeps all eleven and one width}
  - {<<: *svr, metric: within_0.25, value: 0.432}
  - {<<: *svr, metric: within_0.5, value: 0.624, differs: *inputs}
  - {<<: *svr, metric: within_1, value: 0.890, differs: *inputs}
  - {<<: *svr, metric: kappa, value: 0.387, differs: *inputs}
  - {claim: The SVM beats regression, metric: mae, where: {model: svr, split.copies: apart},
     beats: {model: linear, split.copies: apart}, share: 0.8, source: table 2}
  - {claim: It does so on wines that it has not seen, metric: mae, where: {model: svr, split.copies: together},
     beats: {model: linear, split.copies: together}, share: 0.8,
     differs: at this width its lead comes from test rows that repeat a training row}
