# The paper's figure 5: its three tests side by side.
extends: quiniela.yaml
title: The quiniela paper's three tests
variant:
  sweep:
    - {label: Prueba 1}
    - {label: Prueba 2, resample: repeat_minority}
    - {label: Prueba 3, resample: repeat_minority, shuffle: true}
expect:
  - {metric: validation_error, where: {variant: Prueba 1}, over: mean, value: 0.893325, interval: 0.99, source: figure 5}
  - {metric: validation_error, where: {variant: Prueba 2}, over: mean, value: 0.527725, interval: 0.99, source: figure 5}
  - {metric: validation_error, where: {variant: Prueba 3}, over: mean, value: 0.552725, interval: 0.99, source: figure 5}
  - {metric: hits, where: {variant: Prueba 1}, over: mean, value: 4, interval: 0.99, source: figure 5}
  - {metric: hits, where: {variant: Prueba 2}, over: mean, value: 2.5, interval: 0.99, source: figure 5}
  - {metric: hits, where: {variant: Prueba 3}, over: mean, value: 2, interval: 0.99, source: figure 5,
     differs: "it averages the single hit of section 5.3.3, which does not reproduce"}
