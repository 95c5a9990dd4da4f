dataset: {path: ../students.csv, target: Jump (cm)}
preprocess: [impute, {type: winsorize, share: {sweep: [0, 0.05]}}]
model: linear
metrics: [{type: pinball, quantile: 0.9}, mae]
save: {best: pinball}
