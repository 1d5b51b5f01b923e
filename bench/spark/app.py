# usage: app.py ENDING RUNS_FILE
import sys

from pyspark import SparkContext

ending, runs_file = sys.argv[1:]
with open(runs_file, "a") as runs:
    runs.write("\n")

spark = SparkContext()
total = spark.parallelize(range(100), 2).sum()
print(f"the executors answered {total}", flush=True)
spark.stop()
sys.exit(1 if ending == "fails" else 0)
