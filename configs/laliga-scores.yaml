# The quiniela's fifteenth match: each side's goals as 0, 1, 2 or M, on the matches of laliga.yaml.
extends: laliga-weekly.yaml
title: La Liga 2019/20 to 2025/26, the score
dataset: {target: score}
split: {from: 2019-07-01, every: month}
metrics: [log_loss, brier, accuracy]
save: null
variant:
  sweep:
    - {label: odds ratings}
    - {label: dixon_coles, model: dixon_coles}
    - {label: frequencies, model: frequencies}
expect:
  - {metric: log_loss, where: {variant: [odds ratings, dixon_coles]}, beats: {variant: frequencies},
     claim: The chances of the scores beat their plain frequencies}
