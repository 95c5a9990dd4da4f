# Section 5.8 of Forecasting: Principles and Practice. experiments/beer/README.md has the citation.
title: Benchmark forecasts of Australian beer production
dataset:
  url: https://raw.githubusercontent.com/vincentarelbundock/Rdatasets/1dcc2bf5f955cc1224a3e1307256e1fe86b68dae/csv/fpp2/ausbeer.csv
  sha256: de93a2f27a0152eaa23da813722aa5595e8a82d1ea62f033de17fca0aaffbd64
  target: value
  time: time
  where: {time: {at_least: 1992}}
split: {type: given, test_where: {time: {at_least: 2008}}}
model:
  sweep:
    - {label: drift, type: naive, drift: true}
    - mean
    - naive
    - {label: seasonal naive, type: naive, season: 4}
metrics: [rmse, mae, mape, {type: mase, season: 4}]

expect:
  - {<<: &table {tolerance: 0.005, source: section 5.8}, where: {model: drift}, metric: rmse, value: 64.90}
  - {<<: *table, where: {model: drift}, metric: mae, value: 58.88}
  - {<<: *table, where: {model: drift}, metric: mape, value: 14.58}
  - {<<: *table, where: {model: drift}, metric: mase, value: 4.12}
  - {<<: *table, where: {model: mean}, metric: rmse, value: 38.45}
  - {<<: *table, where: {model: mean}, metric: mae, value: 34.83}
  - {<<: *table, where: {model: mean}, metric: mape, value: 8.28}
  - {<<: *table, where: {model: mean}, metric: mase, value: 2.44}
  - {<<: *table, where: {model: naive}, metric: rmse, value: 62.69}
  - {<<: *table, where: {model: naive}, metric: mae, value: 57.40}
  - {<<: *table, where: {model: naive}, metric: mape, value: 14.18}
  - {<<: *table, where: {model: naive}, metric: mase, value: 4.01}
  - {<<: *table, where: {model: seasonal naive}, metric: rmse, value: 14.31}
  - {<<: *table, where: {model: seasonal naive}, metric: mae, value: 13.40}
  - {<<: *table, where: {model: seasonal naive}, metric: mape, value: 3.17}
  - {<<: *table, where: {model: seasonal naive}, metric: mase, value: 0.94}
