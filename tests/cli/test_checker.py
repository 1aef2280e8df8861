"""A sample of the family of wrong kernels still fares as the published results say."""

import subprocess
import sys

from harness import ROOT, ProgramTest, main, read_rows


class Reductions(ProgramTest):
    published = ROOT / "results/checker/cpu/family.csv"
    sample, page = "i64:argmax", "docs/checking.md"
    seed = 1

    def test_the_quick_suite_catches_what_it_did_and_accuses_no_right_kernel(self):
        script = [
            sys.executable,
            ROOT / "scripts/measure_checker.py",
            "--quick",
            f"--seed={self.seed}",
            self.sample,
        ]
        output = self.folder / "family.csv"
        result = subprocess.run(
            [*script, "-o", output],
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertIn("accused 0 of", result.stdout, result.stderr)
        rows = read_rows(output)
        before = [
            row for row in read_rows(self.published) if f"{row['type']}:{row['op']}" == self.sample
        ]
        self.assertEqual([row["member"] for row in rows], [row["member"] for row in before])
        due = [row for row, old in zip(rows, before) if old["failed_in"] == "quick"]
        self.assertGreater(len(due), 20)
        self.assertEqual([row for row in due if not row["failed_in"]], [])

    def test_the_manual_has_the_published_share(self):
        wrong = [row for row in read_rows(self.published) if row["fault"] != "none"]
        caught = sum(bool(row["failed_in"]) for row in wrong)
        self.assertGreaterEqual(len(wrong), 300)
        self.assertIn(f"{caught} of {len(wrong)}", (ROOT / self.page).read_text())


if __name__ == "__main__":
    main()
