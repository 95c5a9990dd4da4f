# A tuned value is chosen inside each training fold, so the score is fair to it. runs.csv shows each choice.
extends: sweep.yaml
model: {type: linear, ridge: {tune: {log: [0.1, 100]}}}
tuning: {folds: 3, search: {type: random, samples: 20}}
