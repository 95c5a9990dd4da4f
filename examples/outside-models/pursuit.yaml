dataset: {path: ../students.csv, target: Jump (cm)}
preprocess: [impute]
model:
  sweep:
    - linear
    - {type: command, run: [Rscript, pursuit.R], options: {terms: {sweep: [1, 2]}}}
