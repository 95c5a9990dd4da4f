# What `runner studies` lists and copies: each study's folder here, and its configs, the main one first.
quiniela:
  about: A perceptron for the Spanish football pools (Sesmero and Ucero)
  configs: [prueba2.yaml, prueba1.yaml, prueba3.yaml, quiniela.yaml, quiniela-compared.yaml, quiniela-mlp.yaml,
            quiniela-weights.yaml]
high-jump:
  about: A back-propagation network for the high jump, with three small examples on its table
  configs: [high-jump.yaml, examples/sweep.yaml, examples/tune.yaml, examples/save.yaml]
long-jump:
  about: A combined-kernel relevance vector machine for fitness tests (Liu); downloads its data
  configs: [long-jump.yaml, long-jump-generality.yaml, examples/long-jump-synthetic.yaml]
laliga:
  about: Weekly forecasts of La Liga, scored against the bookmakers; downloads its data
  configs: [laliga.yaml, laliga-weekly.yaml, laliga-selection.yaml]
