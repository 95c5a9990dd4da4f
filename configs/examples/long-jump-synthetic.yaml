# The long-jump pipeline on a SYNTHETIC cohort, so that it runs offline. It checks no published figure.
# The means, deviations and correlations are those of the 1,000 women in experiments/long-jump/README.md, rounded.
extends: ../long-jump.yaml
title: The long-jump pipeline on a synthetic cohort
repeats: 3
dataset:
  type: synthetic
  rows: 1000
  seed: 1
  target: jump_cm
  columns:
    - {name: height_cm, mean: 160.1, sd: 5.19}
    - {name: weight_kg, mean: 51.43, sd: 6.74}
    - {name: vital_ml, mean: 3001, sd: 655}
    - {name: sprint50_s, mean: 9.2, sd: 0.571}
    - {name: reach_cm, mean: 19.06, sd: 5.76}
    - {name: run_s, mean: 240.3, sd: 16.7}
    - {name: situps, mean: 33.59, sd: 6.76}
    - {name: jump_cm, mean: 171.9, sd: 13.7}
  correlations:
    - [ 1.00,  0.47,  0.27, -0.01, -0.01,  0.00,  0.03,  0.12]
    - [ 0.47,  1.00,  0.27,  0.09,  0.03,  0.15, -0.08, -0.01]
    - [ 0.27,  0.27,  1.00,  0.00,  0.07, -0.03,  0.11,  0.06]
    - [-0.01,  0.09,  0.00,  1.00, -0.02,  0.34, -0.21, -0.44]
    - [-0.01,  0.03,  0.07, -0.02,  1.00, -0.06,  0.11,  0.16]
    - [ 0.00,  0.15, -0.03,  0.34, -0.06,  1.00, -0.20, -0.29]
    - [ 0.03, -0.08,  0.11, -0.21,  0.11, -0.20,  1.00,  0.19]
    - [ 0.12, -0.01,  0.06, -0.44,  0.16, -0.29,  0.19,  1.00]
expect: []
