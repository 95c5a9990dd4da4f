# Weekly forecasts of any football league, against the bookmakers: docs/football.md explains it.
#   runner configs/templates/league.yaml --set 'dataset.path=england/*.csv'
#   runner predict results/league/models/cell-1.json fixtures.csv
# If your files have no odds, delete the row "market".
# Some old files need --set dataset.encoding=windows-1252.
dataset: {type: matches, path: "seasons/*.csv", update: week}
split: {type: walk_forward, every: week}
features: [strength]
metrics: [rps, log_loss, accuracy]
save: all
variant:
  sweep:
    - label: odds ratings
      features: [market, market_tempo, stakes, strength, play, elo, home_promoted, away_promoted]
      model: {type: poisson_goals, start: [market_home_goals, market_away_goals], ridge: 30000}
    - {label: no odds, model: {type: blend, models: [ordered_logistic, dixon_coles], weights: [3, 1]}}
    - {label: market, model: odds}
    - {label: frequencies, model: frequencies}
