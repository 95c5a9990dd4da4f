extends: quiniela.yaml
title: "Prueba 1: the 380 pairings as they are"

# The paper reports one random run of each cell, so a figure holds if our repeats could have produced it.
expect:
  - {metric: validation_error, where: {features.first: 26}, value: 2.0339, interval: 0.99, source: section 5.1.1}
  - {metric: validation_error, where: {features.first: 20}, value: 1.0044, interval: 0.99, source: section 5.1.2}
  - {metric: validation_error, where: {features.first: 10}, value: 0.28, interval: 0.99, source: section 5.1.3}
  - {metric: validation_error, where: {features.first: 6}, value: 0.255, interval: 0.99, source: section 5.1.4}
  - {metric: hits, where: {features.first: 26}, value: 4, interval: 0.99, source: section 5.1.1}
  - {metric: hits, where: {features.first: 20}, value: 3, interval: 0.99, source: section 5.1.2}
  - {metric: hits, where: {features.first: 10}, value: 4, interval: 0.99, source: section 5.1.3}
  - {metric: hits, where: {features.first: 6}, value: 5, interval: 0.99, source: section 5.1.4}
  - {metric: validation_error, over: mean, value: 0.893325, interval: 0.99, source: figure 5}
  - {metric: hits, over: mean, value: 4, interval: 0.99, source: figure 5}
  - {metric: weights, where: {features.first: 26}, tolerance: 0.1, source: section 5.1.1,
     value: [-0.26238, -0.24542, 0.71412, 0.91567, 0.93172, 0.73971, 0.90368, 0.91812, 0.93172, 0.91567,
             0.71412, 0.745, 0.90253, 0.91398, 0.87988, 0.84433, 0.8373, 0.87429, 0.844, 0.84322, 0.87667,
             0.8235, 0.86134, 0.89552, 0.79503, 0.87095, 0.5615]}
  - {metric: weights, where: {features.first: 20}, tolerance: 0.1, source: section 5.1.2,
     value: [-0.1514, -0.19088, 0.74722, 0.9293, 0.92072, 0.76926, 0.91086, 0.91713, 0.92072, 0.9293,
             0.74722, 0.76467, 0.91042, 0.92215, 0.87738, 0.87437, 0.8455, 0.86819, 0.87232, 0.85673,
             0.59724]}
  - {metric: weights, where: {features.first: 10}, tolerance: 0.1, source: section 5.1.3,
     value: [-0.067233, -0.07557, 0.8685, 0.96147, 0.96893, 0.88, 0.9537, 0.9652, 0.96893, 0.96147,
             0.79889]}
  - {metric: weights, where: {features.first: 6}, tolerance: 0.1, source: section 5.1.4,
     value: [-0.0338, -0.04105, 0.86077, 0.99642, 0.98883, 0.8867, 0.84602]}
