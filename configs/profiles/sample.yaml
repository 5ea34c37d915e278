name: sample
description: 50 million tokens of English Wikipedia, and its first 17 million for GloVe and in text8's place
verdicts: true
use:
  corpus: {wikipedia: wiki-50m, enwik9: wiki-17m, text8: wiki-17m}
  vectors: {glove-840b: glove-840b-sick-subset}
set:
  arora.tasks: [sick]
  sts.sources:
    - {model: glove, corpus: enwik9, dim: 200}
    - {model: skipgram, corpus: wikipedia, dim: 300, window: 5, epochs: 5}
    - {vectors: glove-6b-50d-subset, case: fold}
  words.glove.min_count: 5
  arguments.sources:
    - {model: skipgram, corpus: wikipedia, dim: 300, window: 5, epochs: 5}
    - {vectors: glove-6b-50d-subset, case: fold}
