name: ci
description: Small vectors from the training texts of 20news and IMDb, for the accuracy gate
max_seeds: 1
use:
  corpus: {wikipedia: task-texts, enwik9: task-texts, text8: task-texts}
set:
  dim: 48
  max_texts: 4000
  # One skip-gram and one GloVe model serve every study.
  skipgram.min_count: 5
  skipgram.window: 5
  glove.max_words: 20000
  glove.min_count: 5
  glove.window: 5
  matrices.max_words: 10000
  matrices.window: [2]
  log_z: [13]
  transfer.avg.lambda: [0, 1]
  transfer.idf-avg.lambda: [0, 1]
  transfer.input-trans.lambda: [0.01, 1]
  transfer.output-trans.lambda: [0.01, 1]
  transfer-extended.word-input-trans.lambda: [0.01, 1]
  transfer-extended.word-output-trans.lambda: [0.01, 1]
  arora.sources: [{model: glove, corpus: enwik9}]
  arora.tasks: [sts12, sts14, sts15]
  bound.max_texts: 0
  bound.lambda: [0.01, 1]
  arguments.directions: 200
  arguments.gap_sentences: 50
  arguments.map_sentences: 50
