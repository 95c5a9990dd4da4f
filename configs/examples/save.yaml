# Refits the best cell on all rows. Then:
#   runner predict results/save/models/best.json experiments/high-jump/athlete15.csv
extends: sweep.yaml
save: {best: rmse}
predictions: true
