# Applies the paper's 12 weight vectors to the rebuilt rows of matchday 17. Nothing is trained.
extends: quiniela.yaml
title: The quiniela paper's published weights
repeats: 1
metrics: [hits]
variant:
  sweep:
    - label: prueba1-26
      features: {first: 26}
      model:
        type: fixed_weights
        weights: [-0.26238, -0.24542, 0.71412, 0.91567, 0.93172, 0.73971, 0.90368, 0.91812, 0.93172,
                  0.91567, 0.71412, 0.745, 0.90253, 0.91398, 0.87988, 0.84433, 0.8373, 0.87429, 0.844,
                  0.84322, 0.87667, 0.8235, 0.86134, 0.89552, 0.79503, 0.87095, 0.5615]
    - label: prueba1-20
      features: {first: 20}
      model:
        type: fixed_weights
        weights: [-0.1514, -0.19088, 0.74722, 0.9293, 0.92072, 0.76926, 0.91086, 0.91713, 0.92072, 0.9293,
                  0.74722, 0.76467, 0.91042, 0.92215, 0.87738, 0.87437, 0.8455, 0.86819, 0.87232, 0.85673,
                  0.59724]
    - label: prueba1-10
      features: {first: 10}
      model:
        type: fixed_weights
        weights: [-0.067233, -0.07557, 0.8685, 0.96147, 0.96893, 0.88, 0.9537, 0.9652, 0.96893, 0.96147,
                  0.79889]
    - label: prueba1-6
      features: {first: 6}
      model:
        type: fixed_weights
        weights: [-0.0338, -0.04105, 0.86077, 0.99642, 0.98883, 0.8867, 0.84602]
    - label: prueba2-26
      features: {first: 26}
      model:
        type: fixed_weights
        weights: [-0.16815, -0.15808, 0.5323, 0.79455, 0.89771, 0.54095, 0.83413, 0.84947, 0.89771,
                  0.79455, 0.5323, 0.57991, 0.81388, 0.83077, 0.74987, 0.76379, 0.71089, 0.75314, 0.74856,
                  0.72286, 0.78563, 0.68631, 0.75262, 0.85816, 0.66813, 0.69827, 0.22456]
    - label: prueba2-20
      features: {first: 20}
      model:
        type: fixed_weights
        weights: [-0.15062, -0.0996, 0.61654, 0.81062, 0.97727, 0.64859, 0.86607, 0.88977, 0.97727,
                  0.81062, 0.61654, 0.6943, 0.85064, 0.85949, 0.80676, 0.82265, 0.77503, 0.82646, 0.81158,
                  0.7664, 0.40443]
    - label: prueba2-10
      features: {first: 10}
      model:
        type: fixed_weights
        weights: [-0.05133, -0.04576, 0.81484, 0.90098, 1.0206, 0.84501, 0.94222, 0.94917, 1.0206,
                  0.90098, 0.7364]
    - label: prueba2-6
      features: {first: 6}
      model:
        type: fixed_weights
        weights: [0.01448, -0.02898, 0.77624, 0.96445, 1.1042, 0.88041, 0.84486]
    - label: prueba3-26
      features: {first: 26}
      model:
        type: fixed_weights
        weights: [-0.18153, -0.16338, 0.55024, 0.76915, 0.92932, 0.54291, 0.84012, 0.86568, 0.92932,
                  0.76915, 0.55024, 0.60706, 0.81228, 0.82936, 0.7584, 0.76604, 0.72427, 0.76835, 0.74717,
                  0.73319, 0.77589, 0.69866, 0.77416, 0.87045, 0.67075, 0.70751, 0.24871]
    - label: prueba3-20
      features: {first: 20}
      model:
        type: fixed_weights
        weights: [-0.1124, -0.14294, 0.60853, 0.86004, 0.94524, 0.65575, 0.8688, 0.88925, 0.94524,
                  0.86004, 0.60853, 0.68008, 0.86059, 0.87314, 0.83771, 0.80726, 0.76884, 0.81693,
                  0.80362, 0.79325, 0.4138]
    - label: prueba3-10
      features: {first: 10}
      model:
        type: fixed_weights
        weights: [-0.03428, -0.05425, 0.83798, 0.91077, 0.98193, 0.83846, 0.9421, 0.95011, 0.98193,
                  0.91077, 0.73067]
    - label: prueba3-6
      features: {first: 6}
      model:
        type: fixed_weights
        weights: [0.01283, -0.0262, 0.77399, 0.96294, 1.0925, 0.8689, 0.82938]
expect:
  - {metric: labels, where: {variant: prueba1-26}, tolerance: 0, source: section 5.1.1,
     value: [3, 3, 3, 1, 1, 1, 3, 1, 1, 2]}
  - {metric: labels, where: {variant: prueba1-20}, tolerance: 0, source: section 5.1.2,
     value: [3, 3, 3, 1, 2, 1, 3, 1, 1, 2]}
  - {metric: labels, where: {variant: prueba1-10}, tolerance: 0, source: section 5.1.3,
     value: [3, 2, 2, 1, 1, 1, 2, 1, 1, 2]}
  - {metric: labels, where: {variant: prueba1-6}, tolerance: 0, source: section 5.1.4,
     value: [2, 2, 2, 1, 1, 1, 2, 1, 1, 2]}
  - {metric: labels, where: {variant: prueba2-26}, tolerance: 0, source: section 5.2.1,
     value: [3, 3, 3, 1, 2, 1, 3, 1, 2, 3]}
  - {metric: labels, where: {variant: prueba2-20}, tolerance: 0, source: section 5.2.2,
     value: [3, 3, 3, 2, 2, 1, 3, 1, 2, 3]}
  - {metric: labels, where: {variant: prueba2-10}, tolerance: 0, source: section 5.2.3,
     value: [3, 2, 2, 2, 1, 1, 2, 1, 1, 2]}
  - {metric: labels, where: {variant: prueba2-6}, tolerance: 0, source: section 5.2.4,
     value: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2]}
  - {metric: labels, where: {variant: prueba3-26}, tolerance: 0, source: section 5.3.1,
     value: [3, 1, 3, 3, 1, 3, 2, 3, 3, 3],
     differs: &rows the paper finds its ten matches by row number after shuffling}
  - {metric: labels, where: {variant: prueba3-20}, tolerance: 0, source: section 5.3.2,
     value: [3, 1, 3, 3, 1, 2, 2, 3, 3, 3],
     differs: *rows}
  - {metric: labels, where: {variant: prueba3-10}, tolerance: 0, source: section 5.3.3,
     value: [3, 1, 3, 2, 2, 2, 2, 3, 3, 3],
     differs: *rows}
  - {metric: labels, where: {variant: prueba3-6}, tolerance: 0, source: section 5.3.4,
     value: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2]}
