"""The installed tree and the packages work after a move, without the checkout or the build."""

import re
import shutil
import subprocess

from harness import DRIVER, PROGRAM, ROOT, main, read_rows
from shell import (
    BRIEF,
    BUILD,
    ShellTest,
    needs,
    needs_analysis,
    needs_cuda,
    needs_namespaces,
    needs_nvcc,
    without,
)

PARTS = [
    "include/reducebench/onepass.cuh",
    "share/man/man1/reducebench.1",
    "share/bash-completion/completions/reducebench",
    "share/cmake/reducebench/reducebench-config.cmake",
    "share/reducebench/cluster/parallel-sweep",
    "share/doc/reducebench/docs/commands.md",
    "share/doc/reducebench/licenses/jansson.txt",
]


@needs_namespaces
class InstalledTest(ShellTest):
    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "moved here"
        self.program = self.prefix / "bin/reducebench"
        self.strategies = self.prefix / "share/reducebench/strategies"

    def alone(self, *command):
        return self.call(*without(ROOT, BUILD), *command)

    def install(self):
        self.call("cmake", "--install", BUILD, "--prefix", "first")
        (self.folder / "first").rename(self.prefix)

    def package(self, generator, pattern):
        self.call(
            "cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.folder
        )
        (package,) = self.folder.glob(pattern)
        return package


@needs_analysis
@needs("gnuplot")
class Trees(InstalledTest):
    def assert_works(self):
        self.assertEqual([part for part in PARTS if not (self.prefix / part).is_file()], [])
        # A GPU node has neither library.
        for path in re.findall(r"\tlib(?:csv|jansson)\S* => (.*)", self.call("ldd", self.program)):
            self.assertTrue(path.startswith(str(self.prefix)), path)
        link = self.folder / "link"
        link.symlink_to(self.program)
        run = [link, "run", *BRIEF, "--sizes", "1000,5000", "--plugin"]

        self.alone(*run, self.strategies / "template/cpu.c", "-o", "run.csv")
        statuses = {row["strategy"]: row["status"] for row in read_rows(self.folder / "run.csv")}
        self.assertEqual((statuses["my-cpu-sum"], statuses["cpu-simd"]), ("ok", "ok"))

        # An operator is compiled into the installed source of a strategy.
        operator = self.strategies / "operators/count_even.c"
        axes = ["--strategies", "cpu-serial", "--ops", "count-even"]
        self.alone(*run, operator, *axes, "-o", "operator.csv")
        rows = read_rows(self.folder / "operator.csv")
        self.assertEqual({(row["op"], row["status"]) for row in rows}, {("count-even", "ok")})

        self.alone(link, "report", "run.csv", "-o", "report")
        self.assertIn("my-cpu-sum", (self.folder / "report/index.html").read_text())
        self.assertIn("my-cpu-sum", (self.folder / "report/bandwidth.svg").read_text())

    def test_cmake_install(self):
        self.install()
        self.assert_works()

    def test_tar_gz(self):
        shutil.unpack_archive(self.package("TGZ", "reducebench-*.tar.gz"), self.folder / "unpacked")
        (top,) = (self.folder / "unpacked").iterdir()
        top.rename(self.prefix)
        self.assert_works()

    @needs("dpkg-shlibdeps", "file")
    def test_deb(self):
        package = self.package("DEB", "reducebench_*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends")
        # A library from conda or a module is in no package.
        loaded = self.call("ldd", DRIVER)
        for library in "libc", "libgomp":
            (path,) = re.findall(rf"\t{library}\.so\S* => (\S+)", loaded)
            if path.startswith(("/lib/", "/usr/lib/")):
                self.assertRegex(depends, rf"\b{library}\d")
        self.assertNotRegex(depends, "cuda|cublas|nvidia")
        self.call("dpkg-deb", "--extract", package, "unpacked")
        (self.folder / "unpacked/usr").rename(self.prefix)
        self.assert_works()


class OtherProjects(InstalledTest):
    def setUp(self):
        super().setUp()
        self.install()

    def build_consumer(self, *options):
        shutil.copytree(ROOT / "tests/project/consumer", self.folder / "consumer")
        shutil.copy(self.strategies / "template/cpu.c", self.folder / "consumer")
        self.alone(
            "cmake", "consumer", "-B", "made", f"-DCMAKE_PREFIX_PATH={self.prefix}", *options
        )
        return self.alone("cmake", "--build", "made")

    def test_find_package_builds_and_verifies_a_plugin(self):
        self.assertIn("my-cpu-sum", self.build_consumer())

    @needs_cuda
    @needs_nvcc
    def test_find_package_gives_the_header_only_calls(self):
        self.build_consumer("-DWITH_CUDA=ON")
        probe = [PROGRAM, "list", "--backend", "cuda"]
        if subprocess.run(probe, capture_output=True, check=False).returncode == 0:
            self.assertEqual(self.call("made/sums"), "4950 4950\n")
        else:
            self.assertIn("CUDA: ", self.call("made/sums", status=1))

    @needs_cuda
    def test_a_cuda_source_file_compiles_as_a_plugin(self):
        plugin = self.strategies / "template/cuda.cu"
        self.assertIn("my-cuda-sum", self.call(self.program, "list", "--plugin", plugin))


if __name__ == "__main__":
    main()
