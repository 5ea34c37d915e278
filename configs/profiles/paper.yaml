name: paper
description: The papers' own scale, with a full Wikipedia dump, enwik9, text8 and GloVe 840B
verdicts: true
set:
  # Each model is trained once, since that takes hours. The seeds vary the rest.
  sources.seed: 1
  sts.sources:
    - {model: glove, corpus: enwik9, dim: 200, min_count: 50}
    - {model: skipgram, corpus: enwik9, dim: 200, min_count: 50, window: 2}
    - {vectors: glove-840b, case: fold}
