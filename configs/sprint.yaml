# Tatem and others (2004). experiments/sprint/README.md has the citation and the assumptions.
title: Will women outrun men in the Olympic 100 metres?
dataset:
  url: https://raw.githubusercontent.com/GarciaRios/govt_6029/b3596a62a0d2a7c854ca54df54c4c29a0592d29f/data/sprinters.csv
  sha256: 9a5bda80c990ac444d77f887f708452b0e5ac07227ec961d8c9aadcb31c22dbc
  target: finish
  derive: {since_2008: year - 2008} # So the line's constant is the forecast for 2008, with its standard error.
features: [since_2008]
variant:
  sweep:
    - {label: men, dataset: {where: {women: 0}}}
    - {label: women, dataset: {where: {women: 1}}}
split:
  sweep:
    - {label: 2008, type: given, rows: [{year: 2008}]}
    - {label: 2152, type: given, rows: [{year: 2152}]}
    - {label: 2156, type: given, rows: [{year: 2156}]}
model: linear
metrics: [prediction]

expect:
  - {metric: prediction, where: {variant: men, split: 2008}, value: 9.73, tolerance: 0.005, source: &paper Nature 431}
  - {metric: prediction, where: {variant: women, split: 2008}, value: 10.57, tolerance: 0.005, source: *paper}
  - {metric: prediction, where: {variant: men, split: 2156}, value: 8.098, tolerance: 0.0005, source: *paper}
  - {metric: prediction, where: {variant: women, split: 2156}, value: 8.079, tolerance: 0.0005, source: *paper}
  - {claim: Men are still faster in 2152, metric: prediction, where: {variant: women, split: 2152},
     ratio_to: {variant: men, split: 2152}, above: 1, source: *paper}
  - {claim: Women are faster in 2156, metric: prediction, where: {variant: women, split: 2156},
     ratio_to: {variant: men, split: 2156}, below: 1, source: *paper}
  # Half of a 95% range, and half of its last digit, over Student's t: 2.074 for 24 men and 2.120 for 18 women.
  - {claim: The men's 95% range for 2008 is 9.586 to 9.874, metric: standard_errors, where: {variant: men, split: 2008},
     value: {constant: 0.0694}, tolerance: 0.0003, source: *paper,
     differs: &range it is wider than the confidence interval and narrower than the prediction interval}
  - {claim: The women's is 10.34 to 10.80, metric: standard_errors, where: {variant: women, split: 2008},
     value: {constant: 0.1085}, tolerance: 0.0024, source: *paper, differs: *range}
