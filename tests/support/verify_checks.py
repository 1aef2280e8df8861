"""The verifier on the shipped strategies, pitfalls and template."""

import re
import shlex

from harness import NEVER_DECLINE, ROOT, answers, read_rows
from sharing import alone, large

MODES = ["cold", "steady", "hot", "dirty", "host", "chained"]
# Every kind of value, for a plug-in whose code is the same at any size, and which should pass:
# the tests of VerifyChecks try the whole battery.
FEW_SIZES = "--sizes=0,1,7,1031,70001"
PITFALLS = [
    "asum-as-sum",
    "atomic-assign",
    "cross-block-tree",
    "dropped-tail",
    "narrow-index",
    "never-zeroed",
    "plain-add",
    "wrong-identity",
]
FAILURE = re.compile(
    r"^(?P<status>\w+): (?P<strategy>[\w-]+).* of (?P<n>[\dx]+) .*\n"
    r"(?:  input:.*\n)?  (?P<what>.*)\n"
    r"(?:  likely cause: (?P<cause>.*)\n)?  reproduce: reducebench (?P<command>.*)$",
    re.MULTILINE,
)


def failures(report):
    return [match.groupdict("") for match in FAILURE.finditer(report)]


def reproduce(test, failure, env=None):
    """The first failure that the printed command gives."""
    result = test.reducebench(*shlex.split(failure["command"]), status=1, env=env)
    return failures(result.stdout)[0]


class VerifyChecks:
    """A mixin for ProgramTest."""

    pitfall_prefix = template = None
    template_verdict = "passed"

    def assert_all_pass(self, *axes):
        report = self.verify("--suite=quick", *axes)
        self.assertRegex(report, rf"passed +{NEVER_DECLINE[self.backend]} +\d{{4,}} cases right")
        self.assertNotIn("pitfall", report)

    @alone
    def test_every_real_strategy_passes(self):
        """The battery's many sizes try index arithmetic, which depends on a type's width alone."""
        self.assert_all_pass("--types=i8,i32,i64,f16,bf16,f32,f64")

    @alone
    def test_every_type_passes_on_every_kind_of_value(self):
        self.assert_all_pass("--sizes=0,1031")
        self.assert_all_pass("--sizes=1031", "--segments=ragged-3")

    @large
    def test_every_pitfall_is_caught(self):
        report = self.verify("--strategies=pitfall-*", "--timeout=600", status=1)
        found = {failure["strategy"]: failure for failure in reversed(failures(report))}
        causes = {
            "asum-as-sum": "absolute values",
            "atomic-assign": "stored back",
            "dropped-tail": "tail is dropped",
            "never-zeroed": "never zeroed",
            "wrong-identity": "wrong identity",
        }
        for pitfall in PITFALLS:
            name = self.pitfall_prefix + pitfall
            with self.subTest(name):
                if pitfall == "narrow-index" and re.search(rf"passed +{name} .*memory", report):
                    self.skipTest("too little memory")
                self.assertRegex(report, rf"FAILED +{name} ")
                self.assertRegex(found[name]["what"], "^expected .+, got .+")
                if pitfall == "narrow-index":
                    self.assertIn("32 bits", found[name]["cause"])
                elif pitfall in causes:  # the others are races, which need not repeat
                    self.assertIn(causes[pitfall], found[name]["cause"])
                    self.assertLessEqual(int(found[name]["n"]), 8)
                    self.assertEqual(reproduce(self, found[name])["what"], found[name]["what"])

    def test_the_template_is_verified_and_timed_in_every_mode(self):
        plugin = ["--plugin", ROOT / "strategies/template" / self.template]
        brief = ["--suite=quick", "--rounds=1", "--budget=0.005", "--backend", self.backend]
        axes = ["--strategies", NEVER_DECLINE[self.backend], "--modes=all", "--data=ones"]
        result = self.reducebench("run", *plugin, *brief, *axes, "-o", "out.csv")
        name = f"my-{self.backend}-sum"
        self.assertRegex(result.stderr, rf"{self.template_verdict} +{name} ")
        rows = answers(read_rows(self.folder / "out.csv"), strategy=name, n=65536, status="ok")
        self.assertEqual([row["mode"] for row in rows], MODES)
        for row in rows:
            self.assertEqual(row["value"], "65536")
            self.assertGreater(float(row["time_us"]), 0)
