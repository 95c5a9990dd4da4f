# Four rows of Breiman's Table 2. experiments/breiman-forests/README.md has the citation and the assumptions.
title: Breiman's random forests
seed: 1
repeats: 100
split: {type: holdout, test: 0.1}
model: {type: random_forest, trees: 100, calibrate: false}
tuning: {metric: out_of_bag_error}
variant:
  sweep: # Single tries one input a node. Selection also grows a forest that tries floor(log2 M + 1) of the M inputs.
    - label: sonar single
      dataset: &sonar
        url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/sonar.csv
        sha256: 3079c09b5d2789a0f96aff82c28e5164fafe2495c5f8da96c6c256c1bd25763f
        header_row: 0
        target: column_61
      model: {inputs_per_split: 1}
    - {label: sonar selection, dataset: *sonar, model: {inputs_per_split: {tune: [1, 6]}}}
    - label: ionosphere single
      dataset: &ionosphere
        url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/ionosphere.csv
        sha256: fd6dd7864b55d56dac0a1e6e24af9ccc35bf2555ac79af8ab9f3d1daa065ab83
        header_row: 0
        target: column_35
      model: {inputs_per_split: 1}
    - {label: ionosphere selection, dataset: *ionosphere, model: {inputs_per_split: {tune: [1, 6]}}}
    - label: glass single
      dataset: &glass
        url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/glass.csv
        sha256: 1b7039aa2d617c1827e790b55d45ac138dce06b5f2a3fb6c25f2f135b59ad2d0
        header_row: 0
        target: column_10
        classes: [1, 2, 3, 5, 6, 7]
      model: {inputs_per_split: 1}
    - {label: glass selection, dataset: *glass, model: {inputs_per_split: {tune: [1, 4]}}}
    - label: diabetes single
      dataset: &diabetes
        url: https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/pima-indians-diabetes.csv
        sha256: 6bfe5d0f379d17a0e0819b996407e3c09bf80febd4287f2ed212190dfff154af
        header_row: 0
        target: column_9
        classes: [0, 1]
      model: {inputs_per_split: 1}
    - {label: diabetes selection, dataset: *diabetes, model: {inputs_per_split: {tune: [1, 4]}}}
metrics: [error_rate]

# Each tolerance is 1.96 standard errors of the difference between two such means of 100 holdouts.
expect:
  - {metric: error_rate, where: {variant: sonar selection}, value: 0.159, tolerance: 0.023, source: table 2}
  - {metric: error_rate, where: {variant: sonar single}, value: 0.180, tolerance: 0.023, source: table 2}
  - {metric: error_rate, where: {variant: ionosphere selection}, value: 0.071, tolerance: 0.012, source: table 2}
  - {metric: error_rate, where: {variant: ionosphere single}, value: 0.075, tolerance: 0.012, source: table 2}
  - {metric: error_rate, where: {variant: glass selection}, value: 0.206, tolerance: 0.024, source: table 2}
  - {metric: error_rate, where: {variant: glass single}, value: 0.212, tolerance: 0.024, source: table 2}
  - {metric: error_rate, where: {variant: diabetes selection}, value: 0.242, tolerance: 0.014, source: table 2}
  - {metric: error_rate, where: {variant: diabetes single}, value: 0.243, tolerance: 0.014, source: table 2}
