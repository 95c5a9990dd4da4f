dataset: {path: ../students.csv, target: Jump (cm)}
preprocess: [impute]
model:
  sweep: [mean, {type: neighbours, count: {tune: [1, 5, 15]}}]
save: {best: rmse}
expect:
  - {metric: rmse, where: {model: neighbours}, beats: {model: mean}}
