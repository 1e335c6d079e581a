"""The stages that need no executors: spark-submit jobs/driver_half.py INPUT... --out DIR"""

import sys

from semmap_spark.cli import main

main(["run", "--half=driver", *sys.argv[1:]])
