"""Runs a command, and writes its time and peak memory to a file.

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
megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
Path(sys.argv[1]).write_text(json.dumps([status, seconds, megabytes]))
