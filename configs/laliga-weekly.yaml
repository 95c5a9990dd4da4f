# The forecaster to use each week: experiments/laliga/README.md has the routine. It also holds the data for the
# other laliga specs.
title: La Liga, the weekly forecaster
features: [market, market_tempo, stakes, strength, play, elo, home_promoted, away_promoted]
model: {type: poisson_goals, start: [market_home_goals, market_away_goals], ridge: 30000}
split: {type: walk_forward, every: week, from: 2025-07-01, test_where: {division: SP1}}
metrics: [rps, log_loss, brier, accuracy, hits]
save: {best: rps}
dataset:
  type: matches
  update: week
  # Primera and Segunda, 2010/11 to 2025/26, from football-data.co.uk by way of a public copy.
  files:
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_1011.csv
      sha256: 447870c073febe4ad7136a33a421af9b432ee6c3162500aedf70f8e1a8bfa5a5
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_1112.csv
      sha256: fc44a77e2ae439e426f13ce00244ea978b0d88ff8a20649765563efd7ee383f2
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_1213.csv
      sha256: 9fba4298e7fe68943d742cbfb2a26e481fa1f47ea03c9cf1479a8dce468b36a4
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_1314.csv
      sha256: 3511f6cf4cde676246a1b20f59a5d40d48d24b316b546113c8b643bd697429b1
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_1415.csv
      sha256: 0ca041307776ada15e05e5e8c3fc484fdc53cc501e4cdc5f847051ca0aa214bf
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_1516.csv
      sha256: fece2ca76165b166260ac419fed33fbfdc4dab8ad0dd83cd286573fabfba167d
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_1617.csv
      sha256: 8bff16320119b083209d7b04461982d7a3f821af380e76f25e0124268f88cdc9
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_1718.csv
      sha256: dd1c4191142f4463ddc5881016153e99f6114c5e61225507f6110df81df75e03
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_1819.csv
      sha256: cc8f57eeb02af6283a7dd520bd04826c73d15b57c35167174ae9be431b708576
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_1920.csv
      sha256: 43f2546211bab4bcf90d287ba9ec6e037144366c41b042be0e9d5529201af2b2
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_2021.csv
      sha256: 452586dd68c3fe7ef2bce747ef42e123f1f72659c5bd2b0e3fbe5df23dc25cc1
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_2122.csv
      sha256: 34c7dfca71d4811d8dca1a30271006bec7f42892453601b1076cc297b28a1037
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_2223.csv
      sha256: a14f0133951dd721f310e3378efe591a241e647342c18825223e05dc8aadb003
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_2324.csv
      sha256: c124815dae7337325a67623fa05493ef870f67f78828aa86b0f60d5bea20f0fc
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_2425.csv
      sha256: bb544fa35b029896047a4bd7c12f3c8e50ff40451bb582c003549482fdeaa8a8
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/PRIMERA/SP1_2526.csv
      sha256: 95596a8dbb8adb1bd7e9b86701c279569955477ae97c77bc1c146375da81b1c3
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_1011.csv
      sha256: 720f71c0e64752316cabab2963acb20fcf1845c1bbdbda7151df8b9a8b6af097
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_1112.csv
      sha256: 2ebae5fd4967ce19a1bed1e186ddc86e948ec542619b41efc9b8a41995a4859b
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_1213.csv
      sha256: 54f672ee03ba51d84648e07fac1ba54598cc07c169b2248f7ca076b91a322a3b
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_1314.csv
      sha256: 240e35f66d434fa2df8331be652401fdf15a60dfb485a197cd394066a806e27f
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_1415.csv
      sha256: 4d3d8cfea2bd510968c816fb9c5cc3d9de350cd5ef1937c41ef4b4ec638ce379
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_1516.csv
      sha256: 4efe9a24477b6c1a3b21c523b19edbccd2b2d095d8e86c4534b8485a8d77decd
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_1617.csv
      sha256: 55678d3d67dfddf80a0314810a58b6a264d338fd289753a65e6067cc77cf5e78
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_1718.csv
      sha256: 1a5f4ad4bb08e1cc8c92eaf007537d3ece4f035f502b95d24b49043b462d5cc1
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_1819.csv
      sha256: 734360930585eed5a380534362718d9b9644f05ed3dd929f97f921f756f85ec1
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_1920.csv
      sha256: 0faafdecc9f29bcba28a015cfbd7db1e588ff6f1f55175ff6411484d7eacdfe4
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_2021.csv
      sha256: 13b35d35cab19cbcbc1b1fa91f300ee4234169ba84606cf7acebf4f90f225a0b
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_2122.csv
      sha256: 0599b7bf901564ccecb4c5536621a440c5ad8577f5a9aaeacae2beed6a551a10
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_2223.csv
      sha256: 386cf620d2ede3ef98b9fc31705d126a5ebde884e53630c2f5497eeb63c5dd4c
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_2324.csv
      sha256: 590dcbc359583621d18615dea0d7d85ecb55446611484d767b3fe600deed0e71
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_2425.csv
      sha256: b9f07dc4cb1b8824dabff663c2f2171b15ebb132d1b05622ac37a391e93a8351
    - url: https://raw.githubusercontent.com/Purplerave/PROGRAMAQUINIELA/ea92d16088068e705475547ed66c5b40400b0a2f/DATOS/historico_raw/SEGUNDA/SP2_2526.csv
      sha256: ed4d982d3dcbb16176386fe5370c85b9abac38996328eb2a577ca920c21139ba
