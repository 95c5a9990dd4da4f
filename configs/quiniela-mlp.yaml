# The authors propose a multilayer perceptron and do not try one. This does, on their table and their test.
extends: quiniela.yaml
title: The quiniela table with a multilayer perceptron
repeats: 20
features: {first: {sweep: [26, 6]}}
resample: repeat_minority
model:
  sweep:
    - {type: lms, learning_rate: 0.0015}
    - {type: mlp, hidden: [10], activation: logistic, epochs: 200, learning_rate: 0.01}
metrics: [hits, mse]
expect:
  - claim: A multilayer perceptron predicts the matchday better than the linear unit
    metric: hits
    where: {model: mlp, features.first: 26}
    beats: {model: lms, features.first: 26}
    share: 0.8
    source: the authors' proposal
