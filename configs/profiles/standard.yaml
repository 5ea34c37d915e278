name: standard
description: enwik9 and text8, which anyone can download; enwik9 stands in for all of Wikipedia
verdicts: true
use:
  corpus: {wikipedia: enwik9}
  # The whole of GloVe 840B is a download of 2.2 GB, which is left to the paper profile.
  vectors: {glove-840b: glove-6b-50d}
