extends: quiniela.yaml
title: "Prueba 2: minority labels repeated"
resample: repeat_minority

# The paper reports one random run of each cell, so a figure holds if our repeats could have produced it.
expect:
  - {metric: validation_error, where: {features.first: 26}, value: 0.9252, interval: 0.99, source: section 5.2.1}
  - {metric: validation_error, where: {features.first: 20}, value: 0.6925, interval: 0.99, source: section 5.2.2}
  - {metric: validation_error, where: {features.first: 10}, value: 0.224, interval: 0.99, source: section 5.2.3}
  - {metric: validation_error, where: {features.first: 6}, value: 0.2692, interval: 0.99, source: section 5.2.4}
  - {metric: hits, where: {features.first: 26}, value: 3, interval: 0.99, source: section 5.2.1}
  - {metric: hits, where: {features.first: 20}, value: 2, interval: 0.99, source: section 5.2.2}
  - {metric: hits, where: {features.first: 10}, value: 3, interval: 0.99, source: section 5.2.3}
  - {metric: hits, where: {features.first: 6}, value: 2, interval: 0.99, source: section 5.2.4}
  - {metric: validation_error, over: mean, value: 0.527725, interval: 0.99, source: figure 5}
  - {metric: hits, over: mean, value: 2.5, interval: 0.99, source: figure 5}
  - {metric: weights, where: {features.first: 26}, tolerance: 0.1, source: section 5.2.1,
     value: [-0.16815, -0.15808, 0.5323, 0.79455, 0.89771, 0.54095, 0.83413, 0.84947, 0.89771, 0.79455,
             0.5323, 0.57991, 0.81388, 0.83077, 0.74987, 0.76379, 0.71089, 0.75314, 0.74856, 0.72286,
             0.78563, 0.68631, 0.75262, 0.85816, 0.66813, 0.69827, 0.22456]}
  - {metric: weights, where: {features.first: 20}, tolerance: 0.1, source: section 5.2.2,
     value: [-0.15062, -0.0996, 0.61654, 0.81062, 0.97727, 0.64859, 0.86607, 0.88977, 0.97727, 0.81062,
             0.61654, 0.6943, 0.85064, 0.85949, 0.80676, 0.82265, 0.77503, 0.82646, 0.81158, 0.7664,
             0.40443]}
  - {metric: weights, where: {features.first: 10}, tolerance: 0.1, source: section 5.2.3,
     value: [-0.05133, -0.04576, 0.81484, 0.90098, 1.0206, 0.84501, 0.94222, 0.94917, 1.0206, 0.90098,
             0.7364]}
  - {metric: weights, where: {features.first: 6}, tolerance: 0.1, source: section 5.2.4,
     value: [0.01448, -0.02898, 0.77624, 0.96445, 1.1042, 0.88041, 0.84486]}
