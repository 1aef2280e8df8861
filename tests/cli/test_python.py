"""Python functions as strategies, with NumPy."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

from harness import PROGRAM, TEST_PLUGINS, ProgramTest, answers, main
from python_checks import PythonChecks

HEADER = "import numpy as np\nimport reducebench\n"
VIEWS = [
    "stepped",
    "channels-last",
    "swapped",
    "reversed",
    "reversed-last",
    "broadcast",
    "broadcast-last",
]
PYTHON = ["--python", sys.executable]


class WithNumPy(PythonChecks, ProgramTest):
    framework = "numpy"
    own_cheats = ("works-on-a-thread",)

    def plugin(self, text, name="mine.py"):
        (self.folder / name).write_text(HEADER + textwrap.dedent(text))
        return ["--plugin", name, *PYTHON]

    def test_five_lines_go_through_the_battery_and_the_timer(self):
        plugin = self.plugin("""
            @reducebench.strategy(name="mine", framework="numpy", ops=["max"], types=["i32"])
            def mine(x, axes):
                return x.max(axes)
            """)
        self.assertIn("mine", self.reducebench("list", *plugin).stdout)
        rows = self.sweep(*plugin, "--ops=max", "--types=i32", "--strategies=mine", battery=True)
        self.assertEqual({(row["status"], row["battery"]) for row in rows}, {("ok", "passed")})

    def test_a_function_by_key_gets_its_keys_and_bins(self):
        plugin = self.plugin("""
            @reducebench.strategy(framework="numpy", ops=["sum"], shapes=["keyed"])
            def rows(x, keys, bins):
                inside = (0 <= keys) & (keys < bins)
                totals = np.zeros((bins, *x.shape[1:]))
                np.add.at(totals, keys[inside], x[inside])
                return totals

            @reducebench.strategy(framework="numpy")
            def wraps(x, keys, bins):
                return rows(x, keys % bins, bins)

            @reducebench.strategy(framework="numpy", ops=["histogram"])
            def counts(keys, bins, out):
                out[:] = np.bincount(keys[(0 <= keys) & (keys < bins)], None, bins)
            """)
        axes = ["--keys=outside-7", "--modes=hot"]
        cases = ["--shapes=99,99x3x2", "--attr=key=i32,i64", "--strategies=rows,wraps"]
        rows = self.sweep(*plugin, *axes, *cases, status=1)
        self.assertEqual([row["status"] for row in rows], 4 * ["ok", "wrong", "skipped"])
        rows = self.sweep(*plugin, *axes, "--ops=histogram", "--sizes=99", "--strategies=counts")
        self.assertEqual([row["status"] for row in rows], ["skipped", "skipped", "ok"])
        rows = self.sweep(*plugin, "--keys=hot-7", "--shapes=9x9", "--axes=1", "--strategies=rows")
        self.assertIn("without a parameter axes", rows[0]["note"])

    def test_a_failure_is_shrunk(self):
        env = {"FRAMEWORK": "numpy", "ENTRANTS": "drops-the-tail"}
        plugin = ["--plugin", TEST_PLUGINS / "entrants.py", *PYTHON]
        report = self.verify(*plugin, "--suite=quick", status=1, env=env)
        self.assertIn("wrong: drops-the-tail on f32 sum of 1 ", report)

    def test_a_result_of_the_wrong_size_is_not_read(self):
        rows, _ = self.enter("returns-too-few", "--shapes=9x9", "--axes=0", status=1)
        self.assertIn("must have 9 elements", rows[0]["note"])

    def test_a_slow_first_call_is_no_hang_but_an_endless_one_is(self):
        rows, _ = self.enter("slow-to-compile", "--sizes=100", "--modes=hot", "--timeout=0.5")
        self.assertLess(float(rows[0]["time_us"]), 1e4)
        rows, _ = self.enter("hangs", "--sizes=100", "--modes=hot", "--timeout=0.3", status=1)
        self.assert_statuses(rows, "timeout")

    def test_a_compiler_may_take_any_time(self):
        plugin = self.plugin("""
            import time
            compiler = {"__name__": "triton.compiler.compiler", "time": time}
            exec("def compile(): time.sleep(3)", compiler)
            pending = [compiler["compile"]]

            @reducebench.strategy(framework="numpy")
            def mine(x):
                while pending:
                    pending.pop()()
                return x.sum()
            """)
        rows = self.sweep(*plugin, "--strategies=mine", "--sizes=100", "--timeout=0.2")
        self.assert_statuses(rows, "ok")

    def test_parameters_make_variants_and_a_function_may_decline(self):
        plugin = self.plugin("""
            @reducebench.strategy(framework="numpy", params={"PARTS": [1, 2]})
            def mine(x, PARTS):
                if len(x) % PARTS:
                    raise reducebench.Decline("uneven parts")
                return x.reshape(PARTS, -1).sum(1).sum()
            """)
        rows = self.sweep(*plugin, "--strategies=mine", "--sizes=100", "--param=PARTS=4,7")
        self.assertEqual(
            [(row["params"], row["status"], row["note"]) for row in rows],
            [("PARTS=4", "ok", ""), ("PARTS=7", "skipped", "uneven parts")],
        )

    def test_a_variant_that_raises_in_its_first_call_is_skipped(self):
        plugin = self.plugin("""
            @reducebench.strategy(framework="numpy", params={"PARTS": [4, 7]})
            def mine(x, PARTS):
                return x.reshape(PARTS, -1).sum(1).sum()
            """)
        ok, skipped = self.sweep(*plugin, "--strategies=mine", "--sizes=100")
        self.assertEqual((ok["status"], skipped["status"]), ("ok", "skipped"))
        self.assertRegex(skipped["note"], "^does not launch: ValueError: cannot reshape")

    def test_all_among_other_operators_is_the_operator(self):
        plugin = self.plugin("""
            @reducebench.strategy(framework="numpy", ops=["any", "all"])
            def mine(x, op):
                return getattr(x, op)()
            """)
        rows = self.sweep(*plugin, "--strategies=mine", "--sizes=9", "--ops=sum,any,all")
        self.assertEqual([row["op"] for row in answers(rows)], ["any", "all"])

    def test_all_alone_is_the_operator_for_a_function_that_cannot_ask_which(self):
        plugin = self.plugin("""
            @reducebench.strategy(framework="numpy", ops=["all"])
            def mine(x):
                return x.all()
            """)
        rows = self.sweep(*plugin, "--strategies=mine", "--sizes=9", "--ops=sum,all")
        self.assertEqual([row["op"] for row in answers(rows)], ["all"])

    def test_a_declaration_takes_names_as_the_options_do(self):
        plugin = self.plugin("""
            import functools

            def größte_zahl(x, op, K, L, unused):
                return getattr(x, op)()

            mine = reducebench.strategy(
                framework="numpy",
                ops="Min, MAX",
                types=[np.int8, np.dtype("f8"), "torch.float32", "half"],
                params={"K": 4, "L": 2 ** np.arange(2)},
            )(functools.partial(größte_zahl, unused=0))
            """)
        listing = self.reducebench("list", "--backend=cpu", *plugin).stdout
        self.assertRegex(listing, r"gr-te-zahl .*\n.*; i8 f16 f32 f64; min max;.*\n?.*K=4 L=1,2")

    def test_a_crash_in_compiled_code_shows_the_line_that_called_it(self):
        plugin = self.plugin("""
            import os

            @reducebench.strategy(framework="numpy")
            def mine(x):
                os.abort()
            """)
        result = self.reducebench("run", *plugin, "--strategies=mine", "--sizes=9", status=1)
        self.assertIn('mine.py", line 8 in mine', result.stderr)

    def test_a_function_is_told_what_its_input_holds(self):
        plugin = self.plugin("""
            @reducebench.strategy(framework="numpy", ops="max")
            def mine(x, holds):
                if "nan" in holds:
                    raise reducebench.Decline("ignores NaN")
                return np.nanmax(x)
            """)
        report = self.verify(*plugin, "--sizes=9", "--data=signed,nan-last")
        self.assertRegex(report, "^partial +mine +2 cases right, 2 declined\n")
        self.assertRegex(report, r"declined 2: ignores NaN\n +not tried: NaN\n1 passed \(1 in part")

    def test_the_baseline_is_right_in_every_operator_and_shape(self):
        for axes in (
            ["--shapes=7x5x3", "--axes=1,0+2,all", "--order=F", "--types=f32,i8,u64,bool"],
            *(
                ["--shapes=7x5x3", "--axes=0,2", f"--order={order}", "--types=f32"]
                for order in VIEWS
            ),
            ["--sizes=0,999", "--types=f16,f64,i32"],
            ["--sizes=900", "--segments=9,ragged-50", "--types=f32"],
        ):
            report = self.verify("--strategies=numpy", *PYTHON, *axes, "--data=proof,signed")
            self.assertRegex(report, r"(passed|partial) +numpy +\d\d+ cases right")

    def test_the_baseline_is_no_plug_in_and_runs_only_when_named(self):
        (row,) = self.sweep("--strategies=numpy", *PYTHON, "--sizes=100")
        self.assertEqual((row["status"], row["plugin"]), ("ok", "no"))
        rows = self.sweep("--strategies=all", "--sizes=100", "--python=/no/such/python")
        self.assertFalse(answers(rows, strategy="numpy"))

    def test_a_missing_package_is_exit_3_with_the_command_to_install_it(self):
        late = "@reducebench.strategy(framework='numpy')\ndef mine(x):\n    import not_here"
        for text in "import not_here", late:
            result = self.reducebench("run", "--sizes=9", *self.plugin(text), status=3)
            self.assertIn(f"{sys.executable} -m pip install not_here", result.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", self.folder], check=True)
        bare = {"REDUCEBENCH_PYTHON": str(self.folder / "bin/python")}
        for name in "numpy", "torch":
            naming = f"bin/python -m pip install {name}"
            self.assert_refused("run", "--strategies", name, naming=naming, status=3, env=bare)

    def test_mistakes_are_named(self):
        declare = "@reducebench.strategy(framework='numpy', {})\ndef mine({}): pass"
        for text, naming in (
            ("", "no function under @reducebench.strategy"),
            (declare.format("ops='product'", "x"), "the operator 'product'"),
            (declare.format("types='float'", "x"), "the type 'float'"),
            (declare.format("name='Mine'", "x"), "the name 'Mine'"),
            (declare.format("ops='dot'", "x"), "needs a parameter y"),
            (declare.format("shapes='keyed'", "x"), "needs a parameter keys"),
            (declare.format("params={'K': [1]}", "x"), "takes no argument of that name"),
            (declare.format("", "x, axes, more"), "has a parameter more"),
        ):
            self.assert_refused("run", *self.plugin(text), naming=naming)
        result = self.reducebench("run", *self.plugin("def broken("), status=2)
        self.assertIn("SyntaxError", result.stderr)
        for python in "/no/such/python", shutil.which("true"):
            self.assert_refused("run", "--plugin=mine.py", "--python", python, naming=python)

    def test_a_plug_in_imports_its_neighbours_and_prints_stay_out_of_the_csv(self):
        (self.folder / "my kernels").mkdir()
        Path(self.folder, "my kernels/helper.py").write_text("def total(x): return x.sum()")
        text = "import helper\nprint('hello')\n"
        text += "mine = reducebench.strategy(framework='numpy')(helper.total)"
        plugin = self.plugin(text, "my kernels/mine.py")
        options = ["--sizes=9", "--strategies=total", "--suite=quick", "--no-verify"]
        result = self.reducebench("run", *plugin, *options, "-o", "-")
        self.assertIn("hello", result.stderr)
        self.assertNotIn("hello", result.stdout)
        self.assertIn(",total,", result.stdout)

    def test_the_program_is_not_replaced_from_inside_python(self):
        os.symlink(PROGRAM, self.folder / "link")
        arguments = ["--strategies=numpy", *PYTHON, "--sizes=9", "-o", "link"]
        self.assert_refused("run", *arguments, naming="it is this program")


if __name__ == "__main__":
    main()
