# What the paper's three tests share. experiments/quiniela/README.md has the citation and the assumptions.
title: A perceptron for the quiniela
seed: 2007
repeats: 1000
dataset:
  path: ../experiments/quiniela/pairings.csv
  target: label
features: {first: {sweep: [26, 20, 10, 6]}}
split: {type: file, path: ../experiments/quiniela/matchday17.csv}
model: {type: lms, learning_rate: 0.0015, restarts: 10, validation: 0.2}
metrics: [mse, hits, rmse, mape]
