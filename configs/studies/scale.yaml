name: scale
description: The eight average rows of Table 2, from the first 1/64, 1/16, 1/4 and all of the corpus
experiment: classification
sources:
  - {model: [skipgram, cbow], corpus: wikipedia, share: [0.015625, 0.0625, 0.25, 1], dim: 300, window: 5, epochs: 5}
methods:
  - {method: [avg, idf-avg], lambda: [0, 1]}
tasks: [20news, imdb, subj]
