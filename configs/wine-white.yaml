# The white wines of the same table. experiments/wine/README.md has the citation and the assumptions.
extends: wine-red.yaml
title: The quality of white wine
dataset:
  url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/winequality-white.csv
  sha256: 659d419fff887f225bf977d20520bb64a64cae203e460087f809721d4430ba27
model:
  sweep:
    - linear
    - {type: svr, c: 3, epsilon: 0.007, kernel: {type: rbf, gamma: 2.928}}

expect:
  - {<<: &linear {where: {model: linear, split.copies: apart}, tolerance: 0.01, source: table 2}, metric: mae, value: 0.59}
  - {<<: *linear, metric: within_0.25, value: 0.256}
  - {<<: *linear, metric: within_0.5, value: 0.517}
  - {<<: *linear, metric: within_1, value: 0.843}
  - {<<: *linear, metric: kappa, value: 0.209}
  - {<<: &svr {where: {model: svr, split.copies: apart}, tolerance: 0.01, source: table 2}, metric: mae, value: 0.45}
  - {<<: *svr, metric: within_0.25, value: 0.503,
     differs: &inputs the paper removes inputs and chooses the width in each fold; this keeps all eleven and one width}
  - {<<: *svr, metric: within_0.5, value: 0.646}
  - {<<: *svr, metric: within_1, value: 0.868, differs: *inputs}
  - {<<: *svr, metric: kappa, value: 0.439, differs: *inputs}
  - {claim: The SVM beats regression, metric: mae, where: {model: svr, split.copies: apart},
     beats: {model: linear, split.copies: apart}, share: 0.8, source: table 2}
  - {claim: It does so on wines that it has not seen, metric: mae, where: {model: svr, split.copies: together},
     beats: {model: linear, split.copies: together}, share: 0.8,
     differs: at this width its lead comes from test rows that repeat a training row}
