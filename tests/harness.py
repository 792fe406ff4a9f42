"""Building and running programs, for the tests.

TEST_BUILD names the build folder. TEST_DEVICE names the device, by default PoCL's.
"""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("TEST_BUILD", TESTS.parent / "build")).resolve()
YOKECC = BUILD / "bin/yokecc"
DEVICE = os.environ.get("TEST_DEVICE", "opencl")
FORCED = {"YOKE_DEVICES": DEVICE, "YOKE_POLICY": "device"}
ANSWER = "41287500.0\n"  # what scenarios/basic.c prints


def run(*command, env=None, cwd=None, check=False, stdin=None):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("YOKE_")}
    clean |= {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive",
              "XDG_CACHE_HOME": str(BUILD / "tests/cache"),
              "POCL_CACHE_DIR": str(BUILD / "tests/cache/pocl")}
    done = subprocess.run([str(word) for word in command], env=clean | (env or {}), cwd=cwd,
                          input=stdin, capture_output=True, text=True, errors="replace",
                          timeout=300)
    assert not check or (done.returncode, done.stderr) == (0, ""), done
    return done


def run_reported(*command, env):
    """Returns the finished process, and its report if it wrote one."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.json")
        done = run(*command, env=env | {"YOKE_REPORT": str(path)})
        return done, json.loads(path.read_text()) if path.exists() else None


def moved(report):
    return sum(loop["device_iterations"] > 0 for loop in report["loops"]) if report else 0


class Case(unittest.TestCase):
    """A test with a folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def build(self, scenario, *flags, compiler=YOKECC, env=None):
        program = self.folder / f"{scenario}.{Path(compiler).name}"
        run(compiler, "-O2", "-fopenmp", TESTS / f"scenarios/{scenario}.c", "-o", program, *flags,
            "-lm", env=env, check=True)
        return program

    def report(self, scenario, *arguments, env=FORCED):
        """Runs a scenario, checks its output against the host compiler's, returns its report."""
        expected = run(self.build(scenario, compiler="gcc"), *arguments, check=True)
        done, report = run_reported(self.build(scenario), *arguments, env=env)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, expected.stdout, ""))
        return report
