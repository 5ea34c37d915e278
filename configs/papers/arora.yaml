name: Arora et al.
citation: >-
  S. Arora, Y. Liang and T. Ma, A Simple but Tough-to-Beat Baseline for Sentence Embeddings, ICLR 2017.
summary: >-
  The paper that introduced SIF. It averages a sentence's word vectors with less weight on frequent words, and then
  removes the direction that all sentences share (PCR). Its Table 1 says how well the result tracks people's ratings
  of how alike two sentences are.
note: These rules were written after our scores on SICK were known.

tables:
  - name: arora-table1
    title: Table 1 of Arora et al. on SICK, Pearson × 100
    study: arora
    corpus: GloVe 840B
    # The subset holds the whole file's vectors for every word of SICK.
    data: [glove-840b, glove-840b-sick-subset]
    note: The paper prints one digit after the point.
    columns:
      - {head: SICK, task: sick/test, stand_in: demo-sts/captions, metric: pearson}
    rows:
      - {labels: [Avg], method: avg, printed: [0.659]}
      - {labels: [SIF+PCR], method: sif+pcr, printed: [0.722]}

  - name: arora-table1-sts
    title: Table 1 of Arora et al. on STS, mean Pearson × 100
    study: arora
    corpus: GloVe 840B
    data: [glove-840b]
    note: Each year is the unweighted mean of its tasks. The paper's values are as others quote them.
    columns:
      - {head: STS12, task: sts12, metric: pearson_mean}
      - {head: STS14, task: sts14, metric: pearson_mean}
      - {head: STS15, task: sts15, metric: pearson_mean}
    rows:
      - {labels: [Avg], method: avg}
      - {labels: [SIF+PCR], method: sif+pcr, printed: [0.562, 0.685, 0.717]}

claims:
  - text: Table 1's scores on SICK
    close: {table: arora-table1, tolerance: 0.01}

  - text: Table 1's SIF+PCR scores on STS, which need all of GloVe 840B
    close: {table: arora-table1-sts, tolerance: 0.01}
