# Tables 4.2 and 4.3 of The Elements of Statistical Learning. experiments/vowels-and-heart/README.md has the assumptions.
title: Logistic regression of heart disease in South Africa
dataset:
  url: https://raw.githubusercontent.com/empathy87/The-Elements-of-Statistical-Learning-Python-Notebooks/1e2db4997082d00435d8cd006be7b0bcff5f0b5f/data/South%20African%20Heart%20Disease.txt
  sha256: c158781284d05a24265bb3764e0c48ad9e0dc9f646b27b0b44d43eba46299805
  target: chd
features: [sbp, tobacco, ldl, famhist, obesity, alcohol, age]
split: training
model: {type: logistic, ridge: 0}
variant:
  sweep:
    - {label: all inputs}
    - {label: backward, preprocess: [{type: select, method: backward, criterion: p_value, level: 0.05}]}

expect:
  - {metric: parameters, where: {variant: all inputs}, tolerance: 0.0005, source: table 4.2,
     value: {constant: -4.130, sbp: 0.006, tobacco: 0.080, ldl: 0.185, famhist=Present: 0.939, obesity: -0.035,
             alcohol: 0.001, age: 0.043}}
  - {metric: standard_errors, where: {variant: all inputs}, tolerance: 0.0005, source: table 4.2,
     value: {constant: 0.964, sbp: 0.006, tobacco: 0.026, ldl: 0.057, famhist=Present: 0.225, obesity: 0.029,
             alcohol: 0.004, age: 0.010}}
  - {metric: selected, where: {variant: backward}, value: 4, tolerance: 0, source: table 4.3}
  - {metric: parameters, where: {variant: backward}, tolerance: 0.0005, source: table 4.3,
     value: {constant: -4.204, tobacco: 0.081, ldl: 0.168, famhist=Present: 0.924, age: 0.044}}
