name: Nozawa and Sato
citation: >-
  K. Nozawa and I. Sato, PAC-Bayes Analysis of Transferred Sentence Vectors,
  NeurIPS 2018 workshop on Bayesian Deep Learning.
summary: >-
  The paper derives ways to turn word vectors into a vector for a whole text: two averages, and two "trans." methods
  that fit a vector to each text. Its Table 2 gives the accuracy of a classifier on each, for three sets of texts, with
  skip-gram and CBoW word vectors trained on all of English Wikipedia.
note: These rules were revised after our first results were known, so they are not a test fixed in advance.

tables:
  - name: table2
    title: Table 2 of Nozawa and Sato, test accuracy
    study: transfer
    corpus: English Wikipedia of 2018-08-01
    tokens: 4517598626
    data: &dumps [wikipedia, enwiki-*-pages-articles.xml*, enwiki-*-pages-articles-multistream.xml*]
    note: The paper's values are those of its poster, means of 3 seeds with standard deviations of at most 0.003.
    heads: [method, source]
    columns: &tasks
      - {head: 20news, task: 20news, stand_in: demo-topics, metric: accuracy}
      - {head: IMDb, task: imdb, stand_in: demo-sentiment, metric: accuracy}
      - {head: SUBJ, task: subj, stand_in: demo-style, metric: accuracy}
    rows:
      - {labels: [Avg. (α=0), Skip-gram], source: skipgram, method: avg, params: lambda=0, printed: [0.749, 0.841, 0.907]}
      - {labels: [Avg. (α=1), Skip-gram], source: skipgram, method: avg, params: lambda=1, printed: [0.747, 0.838, 0.905]}
      - {labels: [Avg. (α=0), CBoW], source: cbow, method: avg, params: lambda=0, printed: [0.733, 0.838, 0.905]}
      - {labels: [Avg. (α=1), CBoW], source: cbow, method: avg, params: lambda=1, printed: [0.737, 0.840, 0.904]}
      - {labels: [IDF-Avg. (λ=0), Skip-gram], source: skipgram, method: idf-avg, params: lambda=0, printed: [0.735, 0.823, 0.908], rule: true}
      - {labels: [IDF-Avg. (λ=1), Skip-gram], source: skipgram, method: idf-avg, params: lambda=1, printed: [0.732, 0.821, 0.905]}
      - {labels: [IDF-Avg. (λ=0), CBoW], source: cbow, method: idf-avg, params: lambda=0, printed: [0.726, 0.826, 0.903]}
      - {labels: [IDF-Avg. (λ=1), CBoW], source: cbow, method: idf-avg, params: lambda=1, printed: [0.723, 0.826, 0.904]}
      - {labels: [Input-trans., Skip-gram], source: skipgram, method: input-trans, params: select=lambda, printed: [0.749, 0.842, 0.908], rule: true}
      - {labels: [Input-trans., CBoW], source: cbow, method: input-trans, params: select=lambda, printed: [0.717, 0.817, 0.907]}
      - {labels: [Output-trans., Skip-gram], source: skipgram, method: output-trans, params: select=lambda, printed: [0.749, 0.842, 0.908]}
      - {labels: [Output-trans., CBoW], source: cbow, method: output-trans, params: select=lambda, printed: [0.734, 0.841, 0.910]}

  - name: table2-extended
    title: The further rows of Table 2 in Nozawa and Sato's manuscript, test accuracy
    study: transfer-extended
    corpus: English Wikipedia of 2018-08-01
    tokens: 4517598626
    data: *dumps
    note: The paper prints no result for PV-DBoW.
    heads: [method, source]
    columns: *tasks
    rows:
      - {labels: [Word-Input-trans., Skip-gram], source: skipgram, method: word-input-trans, params: select=lambda, printed: [0.751, 0.844, 0.908]}
      - {labels: [Word-Input-trans., CBoW], source: cbow, method: word-input-trans, params: select=lambda, printed: [0.746, 0.854, 0.905]}
      - {labels: [Word-Output-trans., Skip-gram], source: skipgram, method: word-output-trans, params: select=lambda, printed: [0.751, 0.844, 0.908]}
      - {labels: [Word-Output-trans., CBoW], source: cbow, method: word-output-trans, params: select=lambda, printed: [0.733, 0.839, 0.904]}
      - {labels: [PV-DBoW, Skip-gram], source: skipgram, method: pv-dbow, rule: true}
      - {labels: [PV-DBoW, CBoW], source: cbow, method: pv-dbow}

figures:
  - name: scale
    kind: line
    study: scale
    x: tokens
    table: table2
    caption: The averages in Table 2 of Nozawa and Sato, with word vectors from ever larger parts of our corpus
    names:
      skipgram: Skip-gram
      cbow: CBoW
      avg(lambda=0): Avg. (α=0)
      avg(lambda=1): Avg. (α=1)
      idf-avg(lambda=0): IDF-Avg. (λ=0)
      idf-avg(lambda=1): IDF-Avg. (λ=1)
      imdb: IMDb
      subj: SUBJ

claims:
  - text: Table 2's accuracies
    agreement: absolute
    study: transfer
    close: {table: table2, tolerance: 0.01}

  - text: The manuscript's further rows of Table 2
    agreement: absolute
    study: transfer-extended
    close: {table: table2-extended, tolerance: 0.01}

  - text: The best trans. method matches the best average
    agreement: pattern
    study: transfer
    matches:
      table: table2
      a: [input-trans, output-trans]
      b: [avg, idf-avg]
      margin: 0.01

  - text: IDF weighting lowers accuracy on IMDb
    agreement: pattern
    study: transfer
    more_accurate:
      task: imdb
      level: 0.05
      a: {method: avg}
      b: {method: idf-avg}
      within:
        - {source: skipgram, params: lambda=0}
        - {source: skipgram, params: lambda=1}
        - {source: cbow, params: lambda=0}
        - {source: cbow, params: lambda=1}

  - text: Skip-gram beats CBoW on 20news
    agreement: pattern
    study: transfer
    more_accurate:
      task: 20news
      level: 0.05
      a: {source: skipgram}
      b: {source: cbow}
      within:
        - {method: avg, params: lambda=0}
        - {method: avg, params: lambda=1}
        - {method: idf-avg, params: lambda=0}
        - {method: idf-avg, params: lambda=1}
        - {method: input-trans, params: select=lambda}
        - {method: output-trans, params: select=lambda}
