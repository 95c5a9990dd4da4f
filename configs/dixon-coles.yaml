# A reference fit by the R package goalmodel. experiments/dixon-coles/README.md has the source.
title: Dixon and Coles's model of the 2011/12 Premier League
dataset:
  type: matches
  url: https://raw.githubusercontent.com/jokecamp/FootballData/53a64a101e064879bade9458bdaf7a76662a7523/football-data.co.uk/england/2011-2012/Premier.csv
  sha256: 47777deb062a282a16211871fc6a1f911d6dc5db8cf85946792ad0954e02830f
split: training
model: {type: dixon_coles, decay: 0, ridge: 0}

expect:
  - {metric: log_likelihood, value: -1087.36, tolerance: 0.005, source: &readme goalmodel's README}
  - {metric: parameters, value: {home_advantage: 0.27, rho: -0.13}, tolerance: 0.005, source: *readme}
