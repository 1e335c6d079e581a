# Python, gensim and Java from conda-forge, so that installing needs no compiler:
#   conda env create -f environment.yml && conda activate semmap-spark && pip install --no-deps .
name: semmap-spark
channels:
  - conda-forge
dependencies:
  - python=3.14
  - gensim=4.4.0
  - numpy=2.5
  - openjdk>=17,<22
  - pip
  - pip:
      - --requirement constraints.txt
variables:
  # Otherwise pip's pyarrow loads the system's copy, which can be too old for conda's SQLite.
  LD_PRELOAD: libstdc++.so.6
