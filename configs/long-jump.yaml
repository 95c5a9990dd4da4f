# The paper's pipeline on stand-in data. experiments/long-jump/README.md has the citation and the assumptions.
title: A combined-kernel relevance vector machine for the standing long jump
seed: 1
repeats: 10
dataset:
  url: https://raw.githubusercontent.com/y14833346-del/fitness-recommendation/d312f94264e4b9ff426ee2212109ea24afca4a2e/%E6%B5%8B%E8%AF%95%E6%95%B0%E6%8D%AE.xlsx
  sha256: f813b4bbba7061348bd64a5f96d6f67afa60a2098479124a9c6d3f006c68a71f
  rename:
    gender (1-boy, 2-girl): gender
    Height (cm): height_cm
    Weight (kg): weight_kg
    Vital capacity (ml): vital_ml
    50-m dsah (s): sprint50_s
    Sit and reach (cm): reach_cm
    Score of endurance run: run_s
    sit-ups for girls: situps
    Pull-ups for boys: pullups
    Standing long jump (cm): jump_cm
  where: {gender: 2}
  first: 1000
  map: # The slowest 800 m that earns each score in China's 2014 national standard.
    run_s: {20: 198, 19: 204, 18: 210, 17: 217, 16: 224, 15.6: 229, 15.2: 234, 14.8: 239, 14.4: 244, 14: 249,
            13.6: 254, 13.2: 259, 12.8: 264, 12.4: 269, 12: 274, 10: 284, 8: 294, 6: 304}
  columns: [height_cm, weight_kg, vital_ml, sprint50_s, reach_cm, run_s, situps, jump_cm]
  target: jump_cm
split: {type: holdout, test: 0.1}
preprocess: [{type: pca, variance: 0.9}, minmax]
target_scaling: minmax
model:
  type: rvm
  kernel: &combined
    type: combined
    degree: &degrees {tune: [1, 2, 3, 4]}
    gamma: &gammas {tune: {log: [0.01, 10], count: 7}}
    rho1: {tune: {linear: [0, 1]}}
    rho2: {tune: {linear: [0, 1]}}
tuning:
  folds: 3
  stages:
    - {keys: [degree], hold: {rho1: 1, rho2: 0}}
    - {keys: [gamma], hold: {rho1: 0, rho2: 1}}
    - {keys: [rho1, rho2], search: {type: swarm, particles: 8, iterations: 8}}
variant:
  sweep:
    - {label: RVM combined}
    - {label: RVM polynomial, model: {kernel: {type: polynomial, degree: *degrees}}}
    - {label: RVM RBF, model: {kernel: {type: rbf, gamma: *gammas}}}
    - {label: SVR combined, model: {type: svr, c: 1, epsilon: 0.1, kernel: *combined}}
    - {label: RBF network, model: rbf_network}
    - {label: ARIMA, model: arima, series_rows: as_listed}
    - {label: least squares, model: linear, preprocess: []}
    - {label: mean, model: mean}
metrics: [rmse, mape]

# A claim that one model is better must hold on 8 of the 10 splits, so that a coin toss does not pass for one.
expect:
  - {claim: Four components reach 90% of the variance, metric: components, where: &rvm {variant: RVM combined},
     value: 4, tolerance: 0, source: figure 2, differs: these students' tests are only weakly correlated}
  - {claim: The best polynomial weight is 0.45, metric: model.kernel.rho1, where: *rvm, value: 0.45,
     tolerance: 0.05, share: 0.8, source: the swarm's result,
     differs: &flat "the error hardly depends on the weights, so the swarm's choice wanders between splits"}
  - {claim: The best RBF weight is 0.55, metric: model.kernel.rho2, where: *rvm, value: 0.55, tolerance: 0.05,
     share: 0.8, source: the swarm's result, differs: *flat}
  - {claim: The combined kernel beats the polynomial, metric: rmse, where: *rvm, beats: {variant: RVM polynomial},
     share: 0.8, source: table 3, differs: &linear "the relation is close to linear, and every kernel fits it"}
  - {claim: The combined kernel beats the RBF, metric: rmse, where: *rvm, beats: {variant: RVM RBF}, share: 0.8,
     source: table 3, differs: *linear}
  - {claim: The RVM beats the SVM, metric: rmse, where: *rvm, beats: {variant: SVR combined}, share: 0.8,
     source: table 3}
  - {claim: The RVM beats the RBF network, metric: rmse, where: *rvm, beats: {variant: RBF network}, share: 0.8,
     source: table 3, differs: *linear}
  - {claim: The SVM beats the RBF network, metric: rmse, where: {variant: SVR combined},
     beats: {variant: RBF network}, share: 0.8, source: table 3, differs: *linear}
  - {claim: ARIMA is the worst, metric: rmse, where: {variant: [RVM combined, SVR combined, RBF network]},
     beats: {variant: ARIMA}, share: 0.8, source: table 3}
  - {claim: The RVM is within 2% of least squares, metric: rmse, where: *rvm, ratio_to: {variant: least squares},
     above: 0.98, below: 1.02, source: independent rerun}
  - {claim: The RVM is sparse, metric: vectors, where: *rvm, below: 20, share: 1, source: independent rerun}
