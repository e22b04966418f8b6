"""semicat beside other implementations and an earlier commit, in one run.

A comparison whose option is not given is left out.
"""

import argparse
from pathlib import Path

from benchmarks import boundaries, learners, peers, release

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--peer", type=Path, metavar="PATH", help="a clone of franziskabroker/ssl-models")
parser.add_argument("--catlearn", type=Path, metavar="PATH", help="a clone of ajwills72/catlearn; needs R")
parser.add_argument("--release", metavar="COMMIT", help="an earlier commit, whose dependencies are installed")
parser.add_argument(
    "--recovery",
    type=int,
    default=0,
    metavar="N",
    help="with --release, N studies per model of kleinschmidt2015",
)
args = parser.parse_args()
learners.main(args)
print()
boundaries.side_by_side()
if args.catlearn:
    print()
    peers.main(args.catlearn)
if args.release:
    print()
    release.main(args.release, args.recovery)
