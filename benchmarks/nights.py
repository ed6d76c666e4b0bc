"""Run the model of nights at length: random edits, housekeeping, review and kills, checked after each night.

Every few nights, the workspace must equal a fresh run with the same decisions. It needs the `dev` extra.
"""

import argparse
import sys
import tempfile
import time
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from support import oxigraph_server
from support.nights import Nights

_NIGHTS_A_PROJECT = 25
_NIGHTS_A_COMPARISON = 12


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="that of the first project; each next one adds 1")
    args, started = parser.parse_args(), time.monotonic()
    done = kills = comparisons = failures = 0
    with oxigraph_server() as store:
        for seed, first in enumerate(range(0, args.nights, _NIGHTS_A_PROJECT), args.seed):
            numbers = range(first, min(first + _NIGHTS_A_PROJECT, args.nights))
            try:
                with tempfile.TemporaryDirectory() as scratch, Nights(Path(scratch).resolve(), seed, store) as nights:
                    for count, number in enumerate(numbers, 1):
                        nights.night(kill=(number + 1) * args.kills // args.nights > number * args.kills // args.nights)
                        if count in (_NIGHTS_A_COMPARISON, len(numbers)):
                            nights.compare_with_a_fresh_run()
            except Exception:
                print(f"Seed {seed} failed:\n{traceback.format_exc()}", flush=True)
                failures += 1
                continue
            done, kills, comparisons = done + len(numbers), kills + nights.kills, comparisons + nights.comparisons
            print(f"Seed {seed} passed", file=sys.stderr, flush=True)
    minutes = (time.monotonic() - started) / 60
    print(f"{done:,} nights with {kills} kills and {comparisons} fresh runs passed, in {minutes:.0f} minutes")
    sys.exit(f"{failures} projects failed" if failures else 0)


if __name__ == "__main__":
    main()
