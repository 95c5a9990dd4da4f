# NIST's certified values for least squares. experiments/nist/README.md explains the tolerances.
title: NIST's certified regressions
dataset: {separator: space, data_row: 61, column_names: [y, x], target: y}
split: training
model: linear
variant:
  sweep:
    - label: Norris
      dataset:
        url: https://raw.githubusercontent.com/mathnet/mathnet-numerics/84e9432bc1e8a6b2ae7acd32cda4175abeaeaed1/data/NIST/Norris.dat
        sha256: cc3fd14d1c5fa891d5653000c9d7732c30db842cca49fc051abde1c19d67ab7d
    - label: Pontius
      dataset:
        url: https://raw.githubusercontent.com/mathnet/mathnet-numerics/84e9432bc1e8a6b2ae7acd32cda4175abeaeaed1/data/NIST/Pontius.dat
        sha256: 4a48abd813af0d8dc78f8a0762d353d34b73b2fffaa07e266b69fae7b2b0669d
      preprocess: [{type: polynomial, degree: 2}]
    - label: Longley
      dataset:
        url: https://raw.githubusercontent.com/mathnet/mathnet-numerics/84e9432bc1e8a6b2ae7acd32cda4175abeaeaed1/data/NIST/Longley.dat
        sha256: c58ef65a2699826d55f134ddef27d09b9fb6ab4499fdd49a408b4cd5a63dc890
        column_names: [y, x1, x2, x3, x4, x5, x6]
    - label: Filip
      dataset:
        url: https://raw.githubusercontent.com/mathnet/mathnet-numerics/84e9432bc1e8a6b2ae7acd32cda4175abeaeaed1/data/NIST/Filip.dat
        sha256: 1e8cb9a4644b1c6a8b1038eb46c59543814fa2a8d1ca31cb833040a75bf6a151
      preprocess: [{type: polynomial, degree: 10}]
    - label: Wampler1
      dataset:
        url: https://raw.githubusercontent.com/mathnet/mathnet-numerics/84e9432bc1e8a6b2ae7acd32cda4175abeaeaed1/data/NIST/Wampler1.dat
        sha256: 6e86af8620ba02368f0c61ee4065bf00e63e828a1b4914979747195c41e7a976
      preprocess: [{type: polynomial, degree: 5}]
    - label: Wampler2
      dataset:
        url: https://raw.githubusercontent.com/mathnet/mathnet-numerics/84e9432bc1e8a6b2ae7acd32cda4175abeaeaed1/data/NIST/Wampler2.dat
        sha256: ac45014c4c0d3744d9b92fa918d8f09afade7c2793a89afd5ce796334d9e215b
      preprocess: [{type: polynomial, degree: 5}]
    - label: Wampler3
      dataset:
        url: https://raw.githubusercontent.com/mathnet/mathnet-numerics/84e9432bc1e8a6b2ae7acd32cda4175abeaeaed1/data/NIST/Wampler3.dat
        sha256: f30660a33ca97f89f05aec66ad9d8a9b7b1b352d5c09e2dae7bd85515ed699cb
      preprocess: [{type: polynomial, degree: 5}]
    - label: Wampler4
      dataset:
        url: https://raw.githubusercontent.com/mathnet/mathnet-numerics/84e9432bc1e8a6b2ae7acd32cda4175abeaeaed1/data/NIST/Wampler4.dat
        sha256: db0f095b52778a8252b4ad9dafca7a8cf737be2c3d8e913832e84370dfb9947c
      preprocess: [{type: polynomial, degree: 5}]
    - label: Wampler5
      dataset:
        url: https://raw.githubusercontent.com/mathnet/mathnet-numerics/84e9432bc1e8a6b2ae7acd32cda4175abeaeaed1/data/NIST/Wampler5.dat
        sha256: dd00873dea76a3adb0f7e01be4a9d96f368983cb4be1a89517963a24d3d12afa
      preprocess: [{type: polynomial, degree: 5}]
metrics: [r2]

expect:
  - {where: {variant: Norris}, metric: parameters, relative_tolerance: 3.1e-12, source: Norris.dat,
     value: {constant: -0.262323073774029, x: 1.00211681802045}}
  - {where: {variant: Norris}, metric: standard_errors, relative_tolerance: 1e-6, source: Norris.dat,
     value: {constant: 0.232818234301152, x: 0.429796848199937e-03}}
  - {where: {variant: Norris}, metric: r2, relative_tolerance: 1e-6, source: Norris.dat, value: 0.999993745883712}
  - {where: {variant: Pontius}, metric: parameters, relative_tolerance: 1.2e-13, source: Pontius.dat,
     value: {constant: 0.673565789473684e-03, x: 0.732059160401003e-06, x^2: -0.316081871345029e-14}}
  - {where: {variant: Pontius}, metric: standard_errors, relative_tolerance: 1e-6, source: Pontius.dat,
     value: {constant: 0.107938612033077e-03, x: 0.157817399981659e-09, x^2: 0.486652849992036e-16}}
  - {where: {variant: Pontius}, metric: r2, relative_tolerance: 1e-6, source: Pontius.dat, value: 0.999999900178537}
  - {where: {variant: Longley}, metric: parameters, relative_tolerance: 1.2e-10, source: Longley.dat,
     value: {constant: -3482258.63459582, x1: 15.0618722713733, x2: -0.35819179292591e-01, x3: -2.02022980381683,
            x4: -1.03322686717359, x5: -0.511041056535807e-01, x6: 1829.15146461355}}
  - {where: {variant: Longley}, metric: standard_errors, relative_tolerance: 1e-6, source: Longley.dat,
     value: {constant: 890420.383607373, x1: 84.9149257747669, x2: 0.334910077722432e-01, x3: 0.488399681651699,
            x4: 0.214274163161675, x5: 0.22607320006937, x6: 455.478499142212}}
  - {where: {variant: Longley}, metric: r2, relative_tolerance: 1e-6, source: Longley.dat, value: 0.995479004577296}
  - {where: {variant: Filip}, metric: parameters, relative_tolerance: 7.9e-8, source: Filip.dat,
     value: {constant: -1467.4896142298, x: -2772.17959193342, x^2: -2316.37108160893, x^3: -1127.97394098372,
            x^4: -354.478233703349, x^5: -75.1242017393757, x^6: -10.8753180355343, x^7: -1.06221498588947,
            x^8: -0.670191154593408e-01, x^9: -0.246781078275479e-02, x^10: -0.402962525080404e-04}}
  - {where: {variant: Filip}, metric: standard_errors, relative_tolerance: 1e-6, source: Filip.dat,
     value: {constant: 298.084530995537, x: 559.77986547495, x^2: 466.477572127796, x^3: 227.204274477751,
            x^4: 71.6478660875927, x^5: 15.28971787474, x^6: 2.23691159816033, x^7: 0.221624321934227,
            x^8: 0.142363763154724e-01, x^9: 0.535617408889821e-03, x^10: 0.896632837373868e-05}}
  - {where: {variant: Filip}, metric: r2, relative_tolerance: 1e-6, source: Filip.dat, value: 0.99672741618562}
  - {where: {variant: Wampler1}, metric: parameters, relative_tolerance: 6.3e-9, source: Wampler1.dat,
     value: {constant: 1, x: 1, x^2: 1, x^3: 1, x^4: 1, x^5: 1}}
  - {where: {variant: Wampler1}, metric: standard_errors, tolerance: 1e-6, source: Wampler1.dat,
     value: {constant: 0, x: 0, x^2: 0, x^3: 0, x^4: 0, x^5: 0}}
  - {where: {variant: Wampler1}, metric: r2, relative_tolerance: 1e-6, source: Wampler1.dat, value: 1}
  - {where: {variant: Wampler2}, metric: parameters, relative_tolerance: 1.9e-13, source: Wampler2.dat,
     value: {constant: 1, x: 0.1, x^2: 0.1e-01, x^3: 0.1e-02, x^4: 0.1e-03, x^5: 0.1e-04}}
  - {where: {variant: Wampler2}, metric: standard_errors, tolerance: 1e-6, source: Wampler2.dat,
     value: {constant: 0, x: 0, x^2: 0, x^3: 0, x^4: 0, x^5: 0}}
  - {where: {variant: Wampler2}, metric: r2, relative_tolerance: 1e-6, source: Wampler2.dat, value: 1}
  - {where: {variant: Wampler3}, metric: parameters, relative_tolerance: 6.3e-9, source: Wampler3.dat,
     value: {constant: 1, x: 1, x^2: 1, x^3: 1, x^4: 1, x^5: 1}}
  - {where: {variant: Wampler3}, metric: standard_errors, relative_tolerance: 1e-6, source: Wampler3.dat,
     value: {constant: 2152.3262467817, x: 2363.55173469681, x^2: 779.343524331583, x^3: 101.47550755035,
            x^4: 5.64566512170752, x^5: 0.112324854679312}}
  - {where: {variant: Wampler3}, metric: r2, relative_tolerance: 1e-6, source: Wampler3.dat, value: 0.99999555902582}
  - {where: {variant: Wampler4}, metric: parameters, relative_tolerance: 1.5e-7, source: Wampler4.dat,
     value: {constant: 1, x: 1, x^2: 1, x^3: 1, x^4: 1, x^5: 1}}
  - {where: {variant: Wampler4}, metric: standard_errors, relative_tolerance: 1e-6, source: Wampler4.dat,
     value: {constant: 215232.62467817, x: 236355.173469681, x^2: 77934.3524331583, x^3: 10147.550755035,
            x^4: 564.566512170752, x^5: 11.2324854679312}}
  - {where: {variant: Wampler4}, metric: r2, relative_tolerance: 1e-6, source: Wampler4.dat, value: 0.957478440825662}
  - {where: {variant: Wampler5}, metric: parameters, relative_tolerance: 1.2e-5, source: Wampler5.dat,
     value: {constant: 1, x: 1, x^2: 1, x^3: 1, x^4: 1, x^5: 1}}
  - {where: {variant: Wampler5}, metric: standard_errors, relative_tolerance: 1e-6, source: Wampler5.dat,
     value: {constant: 21523262.467817, x: 23635517.3469681, x^2: 7793435.24331583, x^3: 1014755.0755035,
            x^4: 56456.6512170752, x^5: 1123.24854679312}}
  - {where: {variant: Wampler5}, metric: r2, relative_tolerance: 1e-6, source: Wampler5.dat, value: 0.22466892157494e-02}
