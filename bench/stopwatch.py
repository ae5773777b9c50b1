"""Runs a command, and writes its time, CPU time and peak memory to a file.

It is a small process of its own because a child starts with its parent's peak memory.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

started = time.perf_counter()
status = subprocess.call(sys.argv[2:])
seconds = time.perf_counter() - started
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
cpu_seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
Path(sys.argv[1]).write_text(json.dumps([status, seconds, cpu_seconds, megabytes]))
