"""The stages that need executors: spark-submit jobs/spark_half.py INPUT... --out DIR"""

import sys

from semmap_spark.cli import main

main(["run", "--half=spark", *sys.argv[1:]])
