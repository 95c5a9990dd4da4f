# Where the choices of laliga.yaml were made: on 2013/14 to 2018/19, before its test seasons. Each row changes
# one thing from "strength". Add `--set split.test_where.division=SP2` for the Segunda.
extends: laliga-weekly.yaml
title: La Liga, choosing the forecaster on 2013/14 to 2018/19
split: {from: 2013-07-01, until: 2019-06-30}
model: ordered_logistic
metrics: [rps, log_loss, accuracy]
save: null
variant:
  sweep:
    - {label: market, model: {type: odds, if_missing: frequencies}}
    - {label: strength}
    - {label: with play, features: [strength, play]}
    - {label: with home advantage, features: [strength, home_advantage]}
    - {label: with promotion, features: [strength, home_promoted, away_promoted]}
    - {label: with Elo and pi, features: [strength, elo, pi]}
    - {label: Elo alone, features: [elo]}
    - {label: pi alone, features: [pi]}
    - {label: all inputs, features: null, model: {ridge: 100}}
    - {label: multinomial, model: logistic}
    - {label: play drift 0.03, dataset: {ratings: {play_drift: 0.03}}}
    - {label: play drift 0.12, dataset: {ratings: {play_drift: 0.12}}}
    - {label: finishing drift 0.03, dataset: {ratings: {finishing_drift: 0.03}}}
    - {label: finishing drift 0.12, dataset: {ratings: {finishing_drift: 0.12}}}
    - {label: goals only, dataset: {ratings: {on_target_weight: 0, shot_weight: 0}}}
    - {label: on-target weight 0.6, dataset: {ratings: {on_target_weight: 0.6}}}
    - {label: shot weight 0.15, dataset: {ratings: {shot_weight: 0.15}}}
    - {label: division gap 0.2, dataset: {ratings: {division_gap: 0.2}}}
    - {label: division gap 0.4, dataset: {ratings: {division_gap: 0.4}}}
    - {label: Dixon-Coles 0.001, model: {type: dixon_coles, decay: 0.001}}
    - {label: Dixon-Coles 0.002, model: {type: dixon_coles, decay: 0.002}}
    - {label: Dixon-Coles 0.003, model: {type: dixon_coles, decay: 0.003}}
    - {label: blend 3 to 1, model: {type: blend, models: [ordered_logistic, dixon_coles], weights: [3, 1]}}
    - {label: blend 1 to 1, model: {type: blend, models: [ordered_logistic, dixon_coles]}}
expect:
  - {metric: rps, where: {variant: blend 3 to 1}, beats: {variant: [strength, Dixon-Coles 0.002, Elo alone]},
     claim: The chosen blend beats both of its parts and Elo on the earlier seasons}
