"""The benchmark: `make bench`, or `make bench ARGS="tables crowd --rounds 5"`. It prints Markdown tables."""

import argparse
import os
import platform
import resource

from .works import WORKS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("works", nargs="*", metavar="WORK", help=f"any of: {', '.join(WORKS)}; by default, all")
parser.add_argument("--rounds", type=int, default=9)
options = parser.parse_args()
if unknown := set(options.works) - set(WORKS):
    parser.error(f"no such work: {', '.join(sorted(unknown))}")

_, most = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 20_000), most))
load = os.getloadavg()[0]
print(f"{os.cpu_count()} cores, Python {platform.python_version()}, load {load:.1f}, {options.rounds} rounds")
for name in options.works or WORKS:
    print(f"\n{name}: {WORKS[name].__doc__}\n", flush=True)
    for number, row in enumerate(WORKS[name](options.rounds)):
        print("|", " | ".join(row), "|", flush=True)
        if number == 0:
            print("| --- " * len(row) + "|")
