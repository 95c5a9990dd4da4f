extends: quiniela.yaml
title: "Prueba 3: minority labels repeated, rows shuffled"
resample: repeat_minority
shuffle: true

# The paper reports one random run of each cell, so a figure holds if our repeats could have produced it.
expect:
  - {metric: validation_error, where: {features.first: 26}, value: 1.0068, interval: 0.99, source: section 5.3.1}
  - {metric: validation_error, where: {features.first: 20}, value: 0.7222, interval: 0.99, source: section 5.3.2}
  - {metric: validation_error, where: {features.first: 10}, value: 0.228, interval: 0.99, source: section 5.3.3}
  - {metric: validation_error, where: {features.first: 6}, value: 0.2539, interval: 0.99, source: section 5.3.4,
     differs: "lower than nearly every repeat; shuffling cannot explain it, since each restart shuffles anyway"}
  - {metric: hits, where: {features.first: 26}, value: 3, interval: 0.99, source: section 5.3.1}
  - {metric: hits, where: {features.first: 20}, value: 2, interval: 0.99, source: section 5.3.2}
  - {metric: hits, where: {features.first: 10}, value: 1, interval: 0.99, source: section 5.3.3,
     differs: "the paper finds its ten matches by row number after shuffling, so it probably scored other pairings"}
  - {metric: hits, where: {features.first: 6}, value: 2, interval: 0.99, source: section 5.3.4}
  - {metric: validation_error, over: mean, value: 0.552725, interval: 0.99, source: figure 5}
  - {metric: hits, over: mean, value: 2, interval: 0.99, source: figure 5,
     differs: "it averages the single hit of section 5.3.3, which does not reproduce"}
  - {metric: weights, where: {features.first: 26}, tolerance: 0.1, source: section 5.3.1,
     value: [-0.18153, -0.16338, 0.55024, 0.76915, 0.92932, 0.54291, 0.84012, 0.86568, 0.92932, 0.76915,
             0.55024, 0.60706, 0.81228, 0.82936, 0.7584, 0.76604, 0.72427, 0.76835, 0.74717, 0.73319,
             0.77589, 0.69866, 0.77416, 0.87045, 0.67075, 0.70751, 0.24871]}
  - {metric: weights, where: {features.first: 20}, tolerance: 0.1, source: section 5.3.2,
     value: [-0.1124, -0.14294, 0.60853, 0.86004, 0.94524, 0.65575, 0.8688, 0.88925, 0.94524, 0.86004,
             0.60853, 0.68008, 0.86059, 0.87314, 0.83771, 0.80726, 0.76884, 0.81693, 0.80362, 0.79325,
             0.4138]}
  - {metric: weights, where: {features.first: 10}, tolerance: 0.1, source: section 5.3.3,
     value: [-0.03428, -0.05425, 0.83798, 0.91077, 0.98193, 0.83846, 0.9421, 0.95011, 0.98193, 0.91077,
             0.73067]}
  - {metric: weights, where: {features.first: 6}, tolerance: 0.1, source: section 5.3.4,
     value: [0.01283, -0.0262, 0.77399, 0.96294, 1.0925, 0.8689, 0.82938]}
