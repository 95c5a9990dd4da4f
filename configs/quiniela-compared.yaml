# The paper's figure 5: its three tests side by side.
extends: quiniela.yaml
title: The quiniela paper's three tests
variant:
  sweep:
    - {label: Prueba 1}
    - {label: Prueba 2, resample: repeat_minority}
    - {label: Prueba 3, resample: repeat_minority, shuffle: true}
