"""The CPU and a device on one loop."""
import os
import unittest

from harness import FORCED, TESTS, YOKECC, Case, run, run_reported
from with_stand_in import CAN_BUILD, environment

SPLIT = FORCED | {"YOKE_POLICY": "split"}


@unittest.skipUnless(CAN_BUILD, "the stand-in needs CUDA's headers and g++")
class Choosing(Case):
    def test_the_default_policy_gives_the_hosts_answer_on_three_devices(self):
        expected = run(self.build("lengthy", compiler="gcc"), check=True).stdout
        env = environment() | {"STAND_IN_DEVICES": "3", "YOKE_DEVICES": "cuda:0,cuda:1,cuda:2"}
        self.assertEqual(run(self.build("lengthy", "-O0"), env=env, check=True).stdout, expected)

    def test_a_thread_gives_way_to_a_compile_unless_it_has_data_of_its_own(self):
        for way, replaced in ("NOTHING", 1), ("DATA", 0), ("ZEROS", 0), ("KEY", 0):
            env = environment() | {"YOKE_DEVICES": "cuda", "XDG_CACHE_HOME": str(self.folder / way)}
            with self.subTest(way):
                expected = run(self.build("lending", f"-D{way}", compiler="gcc"), check=True).stdout
                self.assertEqual(run(self.build("lending", f"-D{way}"), env=env, check=True).stdout,
                                 expected.replace("replaced 0", f"replaced {replaced}"))


@unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "an early start needs a spare core")
class Starting(Case):
    def test_the_next_run_starts_before_its_loops_by_whatever_name_it_is_called(self):
        program = self.build("early")
        env = {"YOKE_DEVICES": "opencl:0", "XDG_CACHE_HOME": str(self.folder)}
        answers = [run(*words, env=env, cwd=self.folder, check=True).stdout
                   for words in ([program], [f"./{program.name}"], [program, "other"])]
        self.assertEqual(answers, ["late\n", "early\n", "late\n"])


class Deferring(Case):
    def compile(self, compiler, source):
        program = self.folder / f"{source.stem}.{str(compiler)[-3:]}"
        run(compiler, "-O2", "-fopenmp", source, "-o", program, "-lpng", "-lm", check=True)
        return program

    def test_long_iterations_go_to_the_cpu_unless_they_have_had_effects(self):
        program = self.compile(YOKECC, TESTS / "programs/uneven_iterations.c")
        loops = sorted(run_reported(program, env=SPLIT)[1]["loops"], key=lambda loop: loop["line"])
        extra = [loop["cpu_iterations"] - loop["device_iterations"] for loop in loops]
        self.assertEqual([count > 0 for count in extra[:3]], [True, True, False])
        self.assertLess(max(extra), 200)
        for loop in loops[:3]:
            self.assertEqual(loop["cpu_iterations"] + loop["device_iterations"], 9000)

    def test_the_sound_field_is_the_host_compilers(self):
        pictures = []
        for compiler in "gcc", YOKECC:
            pictures.append(self.folder / f"{len(pictures)}.png")
            run(self.compile(compiler, TESTS.parent / "examples/sound.c"), pictures[-1], 601,
                env=SPLIT, check=True)
        self.assertGreater(pictures[0].stat().st_size, 50000)
        self.assertEqual(pictures[0].read_bytes(), pictures[1].read_bytes())
