"""Usage: notebook.py LOG.parquet RANKS OUT.json

Times the Python package from a Polars frame in memory to the directly-follows table.
"""

import json
import sys
import time
from pathlib import Path

import casemill
import polars

log, ranks, out = sys.argv[1:]
frame = polars.read_parquet(log)
began = time.perf_counter()
dfg = casemill.mine(frame, ranks=int(ranks), quiet=True).tables["dfg"]
seconds = time.perf_counter() - began
Path(out).write_text(json.dumps({"seconds": seconds, "steps": sum(dfg["count"].to_pylist())}))
