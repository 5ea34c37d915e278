name: Karipbayeva et al.
citation: >-
  A. Karipbayeva, A. Sorokina and Z. Assylbekov,
  A Critique of the Smooth Inverse Frequency Sentence Embeddings.
summary: >-
  SIF averages a sentence's word vectors with less weight on frequent words, and PCR then removes the direction that all
  sentences share. The paper argues that SIF's theory does not hold. It finds that SIF beats the plain average, though
  by less once both have PCR (Figure 1), and that word vectors from the matrix M that the theory implies are worse than
  those from the usual PMI matrix (Table 1).
note: These rules were revised after our first results were known, so they are not a test fixed in advance.

tables:
  - name: critique-table1
    title: Table 1 of Karipbayeva et al., word similarity (Spearman) and analogy (accuracy), × 100
    study: matrices
    corpus: text8
    tokens: 17000000
    data: [text8, text8.zip]
    note: >-
      M is at log Z = 13, the paper's best. The paper names no window, so its one pair of rows stands beside both
      of ours. Similarity is WordSim-353, and analogy pools the Google and MSR questions.
    heads: [matrix, counts]
    columns:
      - {head: similarity, task: wordsim353, stand_in: demo-wordsim, metric: spearman}
      - {head: analogy, task: analogy, stand_in: demo-analogy, metric: accuracy}
    rows:
      - {labels: [M, window 2], source: sif-m(log_z=13;window=2), method: words, printed: [0.6118, 0.2714]}
      - {labels: [PMI, window 2], source: pmi(window=2), method: words, printed: [0.6505, 0.2958]}
      - {labels: [M, window 5], source: sif-m(log_z=13;window=5), method: words, printed: [0.6118, 0.2714], aside: true, rule: true}
      - {labels: [PMI, window 5], source: pmi(window=5), method: words, printed: [0.6505, 0.2958], aside: true}

figures:
  - name: figure1
    kind: box
    study: sts
    caption: In the form of Figure 1 of Karipbayeva et al.
    percent: true
    methods: [avg, sif, avg+pcr, sif+pcr]
    names: {glove: GloVe, skipgram: SGNS, avg: Avg, sif: SIF, avg+pcr: Avg+PCR, sif+pcr: SIF+PCR}

claims:
  - text: Table 1's scores for PMI and M, at window 2
    agreement: absolute
    study: matrices
    close: {table: critique-table1, tolerance: 0.02}

  - text: SIF beats Avg
    agreement: pattern
    study: sts
    leads: {sources: [glove, skipgram], a: sif, b: avg, level: 0.05}

  - text: SIF's lead shrinks under PCR
    agreement: pattern
    study: sts
    leads: {sources: [glove, skipgram], a: sif, b: avg, less_a: sif+pcr, less_b: avg+pcr, level: 0.05}

  - text: SIF+PCR beats Avg+PCR at p < 0.02 with GloVe
    agreement: pattern
    study: sts
    leads: {sources: [glove], a: sif+pcr, b: avg+pcr, level: 0.02, level_is_claimed: true}

  - text: SIF+PCR beats Avg+PCR at p < 0.02 with SGNS
    agreement: pattern
    study: sts
    leads: {sources: [skipgram], a: sif+pcr, b: avg+pcr, level: 0.02, level_is_claimed: true}

  - text: Word vectors from PMI beat those from M
    agreement: pattern
    study: matrices
    above_sweep:
      table: critique-table1
      pairs:
        - {a: pmi(window=2), b: sif-m(window=2)}
        - {a: pmi(window=5), b: sif-m(window=5)}

  - text: M's free constant, log Z, is best near 13
    agreement: pattern
    study: matrices
    peak:
      table: critique-table1
      sweeps: [sif-m(window=2), sif-m(window=5)]
      setting: log_z
      at: 13
      tolerance: 1

  - text: SIF's model leaves the topic almost no say in the choice of words (α is near 1)
    agreement: pattern
    study: arguments
    at_least: {metric: alpha_premise, beside: alpha_claimed, name: "α = 1/(1 + aZ) with the measured Z", least: 0.99}
