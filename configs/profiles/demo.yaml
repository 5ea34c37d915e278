name: demo
description: A generated language, small enough to run offline in seconds
max_seeds: 2
use:
  corpus: {wikipedia: demo, enwik9: demo, text8: demo}
  frequencies: {enwiki-vocab: demo-vocab}
  task:
    20news: demo-topics
    imdb: demo-sentiment
    subj: demo-style
    sts12: demo-sts
    sts13: demo-sts
    sts14: demo-sts
    sts15: demo-sts
    sick: demo-sts
    wordsim353: demo-wordsim
    men: demo-wordsim
    simlex999: demo-wordsim
    analogy: demo-analogy
set:
  dim: 32
  min_count: 5
  sample: 0.001
  skipgram.window: 5
  glove.epochs: 15
  log_z: [9, 13, 17]
  c: [0.1, 10, 1000]
  transfer.avg.lambda: [0, 1]
  transfer.idf-avg.lambda: [0, 1]
  transfer.input-trans.lambda: [0.01, 1]
  transfer.output-trans.lambda: [0.01, 1]
  transfer-extended.word-input-trans.lambda: [0.01, 1]
  transfer-extended.word-output-trans.lambda: [0.01, 1]
  arguments.tasks: [demo-style]
  arora.sources: [{model: glove, corpus: enwik9}]
  bound.min_tokens: 200
