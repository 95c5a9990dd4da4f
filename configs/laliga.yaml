# Every model on the 2,660 Primera matches of 2019/20 to 2025/26, refitted each week on all earlier matches.
# The choices were made by laliga-selection.yaml, on earlier seasons.
extends: laliga-weekly.yaml
title: La Liga 2019/20 to 2025/26, against the bookmakers
split: {from: 2019-07-01}
features: [strength]
save: all
variant:
  sweep:
    - {label: market, model: odds}
    - label: odds ratings
      features: [market, market_tempo, stakes, strength, play, elo, home_promoted, away_promoted]
    - {label: blend, model: {type: blend, models: [ordered_logistic, dixon_coles], weights: [3, 1]}}
    - {label: strength, model: ordered_logistic}
    - {label: multinomial, model: logistic}
    - {label: mlp, features: [strength, play, elo, pi], model: {type: mlp, hidden: [8], output: softmax}}
    - {label: dixon_coles, model: dixon_coles}
    - {label: elo, features: [elo], model: ordered_logistic}
    - {label: frequencies, model: frequencies}
    - label: lms
      model: {type: lms, learning_rate: 0.0015, restarts: 10, validation: 0.2}
      features:
        [head_to_head_won, head_to_head_drawn, head_to_head_lost, home_record_won, home_record_drawn,
         home_record_lost, away_record_won, away_record_drawn, away_record_lost, home_season_won,
         home_season_drawn, home_season_lost, away_season_won, away_season_drawn, away_season_lost,
         home_form_won, home_form_drawn, home_form_lost, away_form_won, away_form_drawn, away_form_lost]
expect:
  - {metric: rps, where: {variant: market}, value: 0.1923, tolerance: 0.00005, source: an independent calculation}
  - {metric: log_loss, where: {variant: market}, value: 0.9697, tolerance: 0.00005, source: an independent calculation}
  - {metric: accuracy, where: {variant: market}, value: 0.540, tolerance: 0.0005, source: an independent calculation}
  - {metric: rps, where: {variant: odds ratings}, beats: {variant: [blend, dixon_coles, elo, frequencies]},
     claim: Ratings from earlier weeks' odds beat those from results}
  - {metric: rps, where: {variant: blend}, beats: {variant: [dixon_coles, elo, frequencies]},
     claim: The forecaster without odds beats the usual models}
  - {metric: rps, where: {variant: market}, beats: {variant: odds ratings}, claim: The market is better still}
  - {metric: hits, where: {variant: frequencies}, beats: {variant: lms},
     claim: The paper's LMS picks fewer results than always backing the home team}
