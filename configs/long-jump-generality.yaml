# The paper's table 4: the same pipeline, with each of four other events predicted from the rest.
extends: long-jump.yaml
title: The long-jump pipeline on four other events
variant:
  sweep:
    - {label: women's 50 m, dataset: {target: sprint50_s}}
    - {label: women's 800 m, dataset: {target: run_s}}
    - label: men's 1000 m
      dataset:
        where: {gender: 1, pullups: {present: true}}
        map:
          run_s: {20: 197, 19: 202, 18: 207, 17: 214, 16: 222, 15.6: 227, 15.2: 232, 14.8: 237, 14.4: 242, 14: 247,
                  13.6: 252, 13.2: 257, 12.8: 262, 12.4: 267, 12: 272, 10: 292, 8: 312, 6: 332}
        columns: [height_cm, weight_kg, vital_ml, sprint50_s, reach_cm, run_s, pullups, jump_cm]
        target: run_s
    - {label: women's sit-ups, dataset: {target: situps}}
metrics: [mape, rmse]
tuning: {metric: rmse}
expect:
  - {claim: &claim MAPE is under 5%, metric: mape, where: {variant: women's 50 m}, below: 5, source: table 4}
  - {claim: *claim, metric: mape, where: {variant: women's 800 m}, below: 5, source: table 4,
     differs: "it lands on the line, nearer to 5% than ten splits can tell; other splits gave 4.97%"}
  - {claim: *claim, metric: mape, where: {variant: men's 1000 m}, below: 5, source: table 4,
     differs: the other tests say too little about these men's endurance}
  - {claim: *claim, metric: mape, where: {variant: women's sit-ups}, below: 5, source: table 4,
     differs: "sit-ups vary by a fifth of their mean, and the other tests explain little of that"}
