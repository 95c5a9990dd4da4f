# The note prints no result, so the figures checked are an independent rerun's: see
# experiments/high-jump/README.md.
title: A back-propagation network for the high jump
seed: 1
repeats: 100
dataset: {path: ../experiments/high-jump/athletes.csv, target: high_jump_m}
features: {exclude: [athlete]}
split:
  sweep:
    - {label: athlete 15, type: file, path: ../experiments/high-jump/athlete15.csv}
    - {label: leave one out, type: leave_one_out}
model:
  type: mlp
  hidden: [2, 1]
  activation: logistic
  output: logistic
  optimizer: sgd
  learning_rate: 0.8
  batch_size: 1
  init_range: 1
  shuffle: false
variant:
  sweep:
    - label: as printed
      input_scaling: none
      model: {schedule: one_at_a_time, tolerance: 1}
    - label: raw inputs
      input_scaling: none
      model: {schedule: one_at_a_time, tolerance: 0.001}
    - label: scaled inputs
      preprocess: &premnmx [{type: minmax, range: [-1, 1]}]
      model: {schedule: one_at_a_time, tolerance: 0.001}
    - label: ordinary epochs
      preprocess: *premnmx
      model: {epochs: 2000}
    - label: mean
      model: mean
metrics: [rmse, prediction]
expect:
  - {claim: "As printed, the program trains nothing and predicts mid-range", metric: prediction,
     where: {split: athlete 15, variant: as printed}, value: 2.274, interval: 0.5, source: &rerun independent rerun}
  - {claim: "On raw inputs the note's schedule predicts the last athlete's height", metric: prediction,
     where: {split: athlete 15, variant: raw inputs}, value: 2.345, tolerance: 0.0005, source: *rerun}
  - {claim: So it does on scaled inputs, metric: prediction,
     where: {split: athlete 15, variant: scaled inputs}, value: 2.345, tolerance: 0.0005, source: *rerun}
  - {claim: Ordinary training predicts 10 cm less, metric: prediction,
     where: {split: athlete 15, variant: ordinary epochs}, value: 2.244, interval: 0.5, source: *rerun}
  - {metric: rmse, where: {split: leave one out, variant: mean}, value: 0.0536, tolerance: 0.00005, source: *rerun}
  - {metric: rmse, where: {split: leave one out, variant: ordinary epochs}, value: 0.056, interval: 0.99,
     source: *rerun}
  - {metric: rmse, where: {split: leave one out, variant: raw inputs}, value: 0.115, tolerance: 0.0005,
     source: *rerun}
  - claim: The note's network predicts better than the mean
    metric: rmse
    where: {split: leave one out, variant: [raw inputs, scaled inputs]}
    beats: {split: leave one out, variant: mean}
    source: implied by the note
    differs: its schedule remembers only the last athlete that it saw
