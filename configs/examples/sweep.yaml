# A sweep stands in for any value. One inside a swept model applies to that model alone.
dataset: {path: ../../experiments/high-jump/athletes.csv, target: high_jump_m}
features: {exclude: [athlete]}
split: leave_one_out
preprocess: [standardize]
model:
  sweep:
    - mean
    - {type: linear, ridge: {sweep: {log: [0.1, 100], count: 4}}}
metrics: [rmse, mae]
