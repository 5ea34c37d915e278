name: standard
description: enwik9 and text8, which anyone can download; enwik9 stands in for all of Wikipedia
verdicts: true
use:
  corpus: {wikipedia: enwik9}
