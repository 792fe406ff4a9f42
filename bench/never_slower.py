#!/usr/bin/env python3
"""Times whole processes built by cc and by yokecc, each with a cold kernel cache.

Usage: never_slower.py FOLDER [REPEATS [WORD]], where FOLDER has calls.cc, calls.yoke, overhead.cc
and overhead.yoke. WORD picks the cases that contain it.
"""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = {
    "light": ["1e2 1", "1e2 5e4", "1e4 3e4", "1e6 1", "1e6 3e3", "1e8 1", "1e8 8", "1e9 1",
              "1e9 6"],
    "heavy": ["1e2 1", "1e2 2e4", "1e4 1", "1e4 300", "1e4 5e3", "1e6 1", "1e6 10", "1e6 30",
              "1e6 50", "1e6 65", "1e6 80", "1e6 100", "1e7 1", "3e7 1", "1e8 1"],
}
CASES = [f"calls {body} {size} {use}" for body, sizes in SIZES.items() for size in sizes
         for use in ("keep", "touch") if use == "keep" or not size.endswith((" 1", "1e9 6"))]
CASES += [f"overhead {kind}" for kind in ("loops", "team", "malloc", "large", "write", "fwrite")]


def seconds(program: Path, arguments: list[str]) -> float:
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        subprocess.run([program, *arguments], env=os.environ | {"XDG_CACHE_HOME": cache},
                       stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start


def main(folder: str, repeats: str = "3", word: str = "") -> None:
    print(f"{'ms, best of ' + repeats:32}{'cc':>9}{'yokecc':>9}")
    for case in CASES:
        if word not in case:
            continue
        name, *arguments = case.split()
        runs = [[seconds(Path(folder, f"{name}.{build}").resolve(), arguments)
                 for build in ("cc", "yoke")] for _ in range(int(repeats))]
        host, ours = (min(times[side] for times in runs) for side in (0, 1))
        late = ours - 1.05 * host - 0.01
        verdict = "" if late <= 0 else "within 0.1 s more" if late <= 0.1 else "SLOWER"
        print(f"{case:32}{1e3 * host:9.1f}{1e3 * ours:9.1f}{ours / host:6.2f} {verdict}",
              flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
