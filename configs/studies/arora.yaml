name: arora
description: SIF with GloVe 840B against the plain average (Arora, Liang and Ma, Table 1)
experiment: similarity
sources:
  - {vectors: glove-840b, case: fold}
methods:
  - avg
  - {method: sif+pcr, a: 0.001, frequencies: enwiki-vocab}
tasks: [sts12, sts14, sts15, sick]
