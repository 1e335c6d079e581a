"""The whole run: spark-submit jobs/run.py INPUT... --out DIR"""

import sys

from semmap_spark.cli import main

main(["run", *sys.argv[1:]])
