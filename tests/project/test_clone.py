"""scripts/run and scripts/test in a fresh clone of the last commit, with no network."""

import shutil

from harness import ROOT, main, read_rows
from shell import BRIEF, BUILD, ShellTest, needs, needs_analysis, needs_namespaces, without

# Without CUDA and without optimisation, the build takes seconds.
QUICK_BUILD = ["-DREDUCEBENCH_CUDA=OFF", "-DCMAKE_BUILD_TYPE=None"]
BARE_NODE = ["-DJANSSON_LIBRARY=", "-DCMOCKA_LIBRARY=", "-DCMAKE_DISABLE_FIND_PACKAGE_Python3=ON"]


@needs_analysis
@needs_namespaces
@needs("git", "gnuplot")
class Clone(ShellTest):
    def alone(self, *command, status=0):
        settings = {"REDUCEBENCH_NO_INSTALL": "1", "REDUCEBENCH_BUILD": ""}
        return self.call(*without(ROOT, BUILD), *command, status=status, env=settings)

    def repository(self):
        """The checkout, or a new repository of the sources if they came without one."""
        if (ROOT / ".git").exists():
            return ROOT
        made = self.folder / "sources.git"
        self.call("git", "init", "--quiet", "--bare", made)
        git = ["git", "-C", ROOT, "--git-dir", made, "--work-tree=."]
        self.call(*git, "add", "--all")
        self.call(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "Sources")
        return made

    def test_from_a_bare_node_to_an_installed_tree(self):
        clone = self.folder / "a clone"
        self.call("git", "clone", "--quiet", self.repository().as_uri(), clone)
        run = [*BRIEF, "--sizes", "1000,5000"]

        with self.subTest("a node without the libraries measures, and says what it left out"):
            printed = self.alone(clone / "scripts/run", *QUICK_BUILD, *BARE_NODE, *run)
            self.assertIn("left out: the report", printed)
            rows = read_rows(clone / "out/results.csv")
            self.assertEqual({row["status"] for row in rows}, {"ok", "limit"})
            head = self.call("git", "-C", clone, "rev-parse", "--short=12", "HEAD").strip()
            self.assertEqual({row["commit"] for row in rows}, {head})

        with self.subTest("it runs the tests that it can, and fails for the others"):
            printed = self.alone(clone / "scripts/test", status=8)
            self.assertRegex(printed, r"smoke/verify \.+ +Passed")
            for folder, lack in ("analysis", "jansson"), ("unit", "cmocka"), ("cli", "Python"):
                self.assertRegex(printed, rf"\nThe {folder} tests need .*{lack}")

        with self.subTest("with the libraries, the same folder gains the report"):
            found_again = ["-UJANSSON_LIBRARY", "-DREDUCEBENCH_TESTS=OFF"]
            self.alone("cmake", *found_again, clone / "build")
            printed = self.alone(clone / "scripts/run", *run, "-o", "mine.csv")
            self.assertIn(f"The report is {clone}/out/report/index.html", printed)
            self.assertIn("cpu-simd", (clone / "out/report/bandwidth.svg").read_text())

        with self.subTest("a run that writes nothing doesn't report an earlier one"):
            trap = ["--plugin", clone / "strategies/operators/count_even_trap.c"]
            printed = self.alone(clone / "scripts/run", *run, *trap, "-o", "mine.csv", status=1)
            self.assertIn("not associative", printed)
            self.assertNotIn("The report is", printed)

        with self.subTest("a plug-in is not written over"):
            plugin = shutil.copy(clone / "strategies/template/cpu.c", self.folder / "mine.c")
            before = plugin.read_text()
            self.alone(clone / "scripts/run", *run, "--plugin", plugin, "-o", "mine.c", status=2)
            self.assertEqual(plugin.read_text(), before)

        with self.subTest("what it installs needs no clone"):
            self.alone("cmake", "--install", clone / "build", "--prefix", "prefix")
            shutil.copy(clone / "strategies/template/cpu.c", self.folder)
            shutil.rmtree(clone)
            program = "prefix/bin/reducebench"
            self.alone(program, "run", *run, "--plugin", "cpu.c", "-o", "plugin.csv")
            self.alone(program, "report", "plugin.csv", "-o", "report")
            self.assertIn("my-cpu-sum", (self.folder / "report/bandwidth.svg").read_text())


if __name__ == "__main__":
    main()
