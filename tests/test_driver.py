"""yokecc in the places where builds call cc."""
import shutil
import sys
from pathlib import Path
from subprocess import CompletedProcess

from harness import ANSWER, FORCED, TESTS, YOKECC, Case, moved, run, run_reported

BASIC = (TESTS / "scenarios/basic.c").read_text()
CTYPES = """
import ctypes, sys
import numpy as np
for n in 1000, 300000:
    out, table = np.empty(n), np.arange(n, dtype=float)
    index = (np.arange(n) * 7 % n).astype(np.int32)
    for _ in range(2):
        pointers = [ctypes.c_void_p(array.ctypes.data) for array in (out, table, index)]
        ctypes.CDLL(sys.argv[1]).gather(*pointers, n)
        assert (out == 2 * table[index]).all()
        table[7] = -1
"""


class Driver(Case):
    def cc(self, *words: object, compiler: object = YOKECC, **options: object) -> CompletedProcess:
        return run(compiler, *words, cwd=self.folder, **options)

    def write(self, name: str, text: str = BASIC) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def check(self, program: str | Path, loops: int = 2) -> dict:
        done, report = run_reported(self.folder / program, env=FORCED)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, ANSWER, ""))
        self.assertEqual(moved(report), loops)
        return report

    def test_flags_that_keep_loops_movable(self) -> None:
        for flags in (["-O0", "-g3"], ["-flto"], ["-std=c99", "-pedantic-errors", "-Werror"],
                      ["-no-pie", "-s"], ["-fsanitize=undefined"], ["-fvisibility=hidden"],
                      ["-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"]):
            with self.subTest(flags):
                self.check(self.build("basic", *flags))

    def test_address_sanitizer(self) -> None:
        program = self.build("basic", "-fsanitize=address")
        env = FORCED | {"ASAN_OPTIONS": "detect_leaks=0:protect_shadow_gap=0"}
        done, report = run_reported(program, env=env)
        self.assertEqual((done.stdout, done.stderr, moved(report)), (ANSWER, "", 2))

    def test_static_programs_run_on_the_cpu(self) -> None:
        self.write("a.c")
        self.assertEqual(self.cc("-fopenmp", "-static", "a.c").returncode, 0)
        for env in {}, {"YOKE_DEVICES": "opencl:0"}:
            self.assertEqual(run(self.folder / "a.out", env=env, check=True).stdout, ANSWER)

    def test_loops_move_beside_a_static_libgomp(self) -> None:
        self.write("a.c")
        self.cc("-fopenmp", "-c", "a.c", check=True)
        self.cc("a.o", run("gcc", "-print-file-name=libgomp.a").stdout.strip(), check=True)
        done, report = run_reported(self.folder / "a.out", env=FORCED)
        self.assertEqual((done.stdout, moved(report)), (ANSWER, 2))

    def test_clang_as_host_compiler(self) -> None:
        self.write("a.c")
        include = run("gcc", "-print-file-name=include").stdout.strip()
        self.cc("-O2", "-fopenmp", "-idirafter", include, "-c", "a.c", env={"YOKE_CC": "clang-19"},
                check=True)
        symbols = run("nm", self.folder / "a.o").stdout
        self.assertIn("__yoke_begin", symbols)
        self.assertIn("__kmpc_fork_call", symbols)

    def test_text_as_people_save_it(self) -> None:
        text = "\ufeff" + BASIC.replace("sum", "größe").replace("\n", "\r\n")
        self.write('my "files"/wärme 1.c', text)
        self.cc("-fopenmp", 'my "files"/wärme 1.c', "-o", "a b", check=True)
        self.check("a b")

    def test_response_files_and_languages(self) -> None:
        self.write("a b.txt")
        self.write("inner", '-x c "a b.txt"\r\n-x none')
        self.write("outer", "-fopenmp @inner -oprogram")
        self.cc("@outer", check=True)
        self.check("program")

    def test_diagnostics_and_dependencies_are_the_host_compilers(self) -> None:
        self.write("a.c", BASIC + "static int unused;\n")
        self.write("bad.c", BASIC + "int broken = ;\n")
        for words in (["-Wall", "-MMD", "-MP", "-c", "a.c"], ["-Wp,-MD,a.d", "-c", "a.c"],
                      ["-c", "bad.c"], ["-Wall", "-Werror", "a.c"], ["missing.c"], ["-E", "a.c"],
                      ["-dumpversion"], [], ["-c", "a.c", "-o"]):
            results = []
            for compiler in "cc", YOKECC:
                done = self.cc("-fopenmp", *words, compiler=compiler)
                results.append((done.returncode, done.stdout, done.stderr,
                                (self.folder / "a.d").read_text()))
            self.assertEqual(*results)

    def test_help_and_version_start_with_the_host_compilers(self) -> None:
        for word, own in ("--version", "Yoke"), ("--help", "--explain"):
            host = self.cc(word, compiler="cc", check=True).stdout
            answer = self.cc(word, check=True).stdout
            self.assertEqual(answer[:len(host)], host)
            self.assertIn(own, answer[len(host):])

    def test_debug_lines_name_the_source(self) -> None:
        self.write("a.c")
        self.cc("-g", "-fopenmp", "-c", "a.c", check=True)
        lines = run("objdump", "--dwarf=decodedline", self.folder / "a.o").stdout
        self.assertRegex(lines, r"a\.c +19 ")
        self.assertNotIn("yokecc", run("objdump", "--dwarf=info", self.folder / "a.o").stdout)

    def test_objects_are_reproducible_and_leave_no_files(self) -> None:
        self.write("a.c")
        self.write("tmp/keep", "")
        for name in "1.o", "2.o":
            self.cc("-g", "-fopenmp", "-c", "a.c", "-o", name,
                    env={"TMPDIR": str(self.folder / "tmp")}, check=True)
        self.assertEqual((self.folder / "1.o").read_bytes(), (self.folder / "2.o").read_bytes())
        self.assertEqual([path.name for path in (self.folder / "tmp").iterdir()], ["keep"])

    def test_explain(self) -> None:
        self.write("a.c")
        lines = self.cc("--explain", "-fopenmp", "-c", "a.c").stderr.splitlines()
        self.assertEqual(lines[0], "a.c:10: remark: loop can run on a device")
        self.assertRegex(lines[2], r"^a\.c:16: remark: loop stays on the CPU: .*printf.*; move")

    def test_the_source_can_keep_a_loop_on_the_cpu(self) -> None:
        marked = BASIC.replace("sum += a[i];", '{ (void)"yoke: cpu"; sum += a[i]; }')
        clause = BASIC.replace("parallel for reduction", "target parallel for if(target : 0) "
                               "map(a[:rows * columns]) reduction")
        for text, cause in (marked, "yoke: cpu"), (clause, "`if` clause"):
            self.write("a.c", text)
            for compiler in "gcc", "clang-19":
                self.cc("-Wall", "-Wextra", "-pedantic", "-fopenmp", "-c", "a.c", compiler=compiler,
                        check=True)
            remarks = self.cc("--explain", "-fopenmp", "a.c").stderr
            self.assertRegex(remarks, f"a.c:14: remark: loop stays on the CPU: .*{cause}")
            self.assertIn(cause, self.check("a.out", loops=1)["loops"][1]["reason"])

    def test_a_failing_front_end_builds_for_the_cpu(self) -> None:
        shutil.copytree(YOKECC.parent.parent / "lib", self.folder / "lib")
        self.write("bin/keep", "")
        copy = shutil.copy(YOKECC, self.folder / "bin")
        self.write("lib/yoke/yoke-front", "#!/bin/sh\nkill -SEGV $$\n")
        self.write("a.c")
        done = self.cc("--explain", "-fopenmp", "a.c", compiler=copy)
        self.assertIn("CPU only", done.stderr)
        self.check("a.out", loops=0)

    def test_helpers_in_a_static_library(self) -> None:
        self.write("half.c", "double half(int x) { return 0.5 * x; }\n")
        self.write("a.c", "double half(int x);\n" + BASIC.replace("0.5 * x", "half(x)"))
        self.cc("-c", "half.c", check=True)
        self.cc("rcs", "libhalf.a", "half.o", compiler="ar", check=True)
        self.cc("-fopenmp", "a.c", "-L.", "-lhalf", check=True)
        self.check("a.out")

    def test_a_shared_library_under_a_program(self) -> None:
        self.write("a.c", BASIC.replace("main", "work"))
        self.write("main.c", "int work(void);\nint main(void) { return work(); }\n")
        self.cc("-fopenmp", "-shared", "-fPIC", "a.c", "-o", "liba.so", check=True)
        for compiler in "cc", YOKECC:
            self.cc("-fopenmp", "main.c", "-L.", "-la", "-Wl,-rpath,$ORIGIN", compiler=compiler,
                    check=True)
            self.check("a.out")

    def test_a_wrapped_helper_stays_on_the_cpu(self) -> None:
        self.write("half.c", "double half(int x) { return x; }\n")
        self.write("wrap.c", "double __wrap_half(int x) { return 0.5 * x; }\n")
        self.write("a.c", "double half(int x);\n" + BASIC.replace("0.5 * x", "half(x)"))
        self.cc("-fopenmp", "-c", "a.c", "half.c", "wrap.c", check=True)
        for flags in (["-Wl,--wrap=half"], ["-Wl,-O1,--wrap,half,--gc-sections"],
                      ["-Xlinker", "--wrap=half"], ["-Wl,-wrap", "-Wl,half"]):
            self.cc("-fopenmp", "a.o", "half.o", "wrap.o", *flags, check=True)
            self.check("a.out", loops=1)

    def test_a_librarys_helper_moves_unless_it_is_overridden(self) -> None:
        main = "int work(void);\nint main(void) { return work(); }\n"
        right, wrong = (f"double half(int x) {{ return {by} * x; }}\n" for by in (0.5, 9))
        for own, other, loops in (right, "", 2), (wrong, right, 1):
            self.write("a.c", own + BASIC.replace("main", "work").replace("0.5 * x", "half(x)"))
            self.write("main.c", main + other)
            self.cc("-fopenmp", "-shared", "-fPIC", "a.c", "-o", "liba.so", check=True)
            for compiler in "cc", YOKECC:
                self.cc("-fopenmp", "main.c", "-L.", "-la", "-Wl,-rpath,$ORIGIN",
                        compiler=compiler, check=True)
                self.check("a.out", loops)

    def test_a_library_loaded_by_python(self) -> None:
        library = self.build("library", "-shared", "-fPIC")
        done, report = run_reported(sys.executable, "-c", CTYPES, library, env=FORCED)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(report["loops"][0]["device_iterations"], 602000)

    def test_objects_linked_by_another_compiler_run_on_the_cpu(self) -> None:
        self.write("a.c")
        self.cc("-fopenmp", "-c", "a.c", check=True)
        self.cc("-fopenmp", "a.o", compiler="gcc", check=True)
        self.check("a.out", loops=0)

    def test_globals_with_the_names_of_libc_functions(self) -> None:
        self.write("a.c", "double glob[9], open[9], sysinfo;\n" + BASIC)
        self.write("b.c", "int listen(void) { return 0; }\n")
        self.cc("-fopenmp", "a.c", check=True)
        self.check("a.out")
        self.cc("-fopenmp", "a.c", "b.c", check=True)
        self.check("a.out", loops=0)

    def test_an_autoconf_project(self) -> None:
        self.write("a.c")
        self.write("configure.ac", "AC_INIT([a], [1])\nAC_PROG_CC\nAC_OPENMP\n"
                   "AC_CHECK_FUNCS([mmap no_such_function])\nAC_CONFIG_FILES([Makefile])\n"
                   "AC_OUTPUT\n")
        self.write("Makefile.in", "CC = @CC@\nCFLAGS = @CFLAGS@ @OPENMP_CFLAGS@ @DEFS@\na: a.c\n")
        self.cc(compiler="autoconf", check=True)
        makefiles = []
        for compiler in "cc", YOKECC:
            self.cc(f"CC={compiler}", compiler="./configure", check=True)
            makefiles.append((self.folder / "Makefile").read_text().split("\n", 1)[1])
        self.assertEqual(*makefiles)
        self.cc(compiler="make", env={"MAKEFLAGS": ""}, check=True)
        self.check("a")

    def test_a_cmake_project(self) -> None:
        self.write("a.c")
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(a C)\n"
                   "find_package(OpenMP REQUIRED)\nadd_executable(a a.c)\n"
                   "target_link_libraries(a OpenMP::OpenMP_C)\n")
        self.cc("-B", "out", compiler="cmake", env={"CC": str(YOKECC)}, check=True)
        self.cc("--build", "out", compiler="cmake", env={"MAKEFLAGS": ""}, check=True)
        self.check("out/a")
