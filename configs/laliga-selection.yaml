# Where the choices of laliga.yaml were made: on 2013/14 to 2018/19, before its test seasons. Each row changes
# one thing from "odds ratings" or from "strength". For the Segunda, add
# `--set split.test_where.division=SP2 --set expect=[]`.
extends: laliga-weekly.yaml
title: La Liga, choosing the forecaster on 2013/14 to 2018/19
dataset: {before: 2019-07-01}
split: {from: 2013-07-01}
metrics: [rps, log_loss, accuracy]
save: null
variant:
  sweep:
    - {label: market, model: {type: odds, if_missing: frequencies}}
    - {label: odds ratings}
    - {label: no corrections, features: [market], model: {ridge: 1.0e+9}}
    - {label: ridge 100, model: {ridge: 100}}
    - {label: table ignored, dataset: {market: {places: []}}}
    - {label: results ignored, dataset: {market: {result_weight: 0}}}
    - {label: results in full, dataset: {market: {result_weight: 1}}}
    - {label: ordered logit on market, features: [market], model: ordered_logistic}
    - {label: strength, features: [strength], model: ordered_logistic}
    - label: strength from goals only
      dataset: {ratings: {on_target_weight: 0, shot_weight: 0}}
      features: [strength]
      model: ordered_logistic
    - {label: Elo alone, features: [elo], model: ordered_logistic}
    - {label: pi alone, features: [pi], model: ordered_logistic}
    - {label: all default inputs, features: null, model: {type: ordered_logistic, ridge: 100}}
    - {label: multinomial, features: [strength], model: logistic}
    - {label: Dixon-Coles 0.001, model: {type: dixon_coles, decay: 0.001}}
    - {label: Dixon-Coles 0.002, model: dixon_coles}
    - {label: Dixon-Coles 0.003, model: {type: dixon_coles, decay: 0.003}}
    - label: blend 3 to 1
      features: [strength]
      model: {type: blend, models: [ordered_logistic, dixon_coles], weights: [3, 1]}
    - {label: blend 1 to 1, features: [strength], model: {type: blend, models: [ordered_logistic, dixon_coles]}}
expect:
  - {metric: rps, where: {variant: odds ratings}, beats: {variant: [table ignored, ordered logit on market, blend 3 to 1]},
     claim: The chosen forecaster beats its simpler forms on the earlier seasons}
  - {metric: rps, where: {variant: blend 3 to 1}, beats: {variant: [strength, Dixon-Coles 0.002, Elo alone]},
     claim: The chosen blend beats both of its parts and Elo on the earlier seasons}
