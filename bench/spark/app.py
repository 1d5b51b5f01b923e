# usage: app.py ENDING RUNS_FILE
import os
import signal
import sys

from pyspark import SparkContext

ending, runs_file = sys.argv[1:]
with open(runs_file, "a") as runs:
    runs.write("\n")

spark = SparkContext()
total = spark.parallelize(range(100), 2).sum()
# What this prints goes through the JVM, and is lost if that is killed.
with open(runs_file, "a") as runs:
    runs.write(str(total))
if ending == "is-killed":
    # The parent is the driver's JVM, which then has no chance to delete its executors.
    os.kill(os.getppid(), signal.SIGKILL)
spark.stop()
sys.exit(1 if ending == "fails" else 0)
