"""Shapes on which a framework's baseline makes another call than its usual one."""

import sys


class BaselineChecks:
    framework = ""
    # Each is a shape, its axes and its operators.
    cases = ()
    types = "f32"

    def test_every_other_call_is_right(self):
        lines = [
            f"{op},{type_name},{shape},{axes}\n"
            for shape, axes, ops in self.cases
            for op in ops.split()
            for type_name in self.types.split()
            if type_name == "f32" or op in ("sum", "max", "count", "cumsum", "argmax", "meanvar")
        ]
        (self.folder / "cases.csv").write_text("op,type,shape,axes\n" + "".join(lines))
        rows = self.sweep(
            *("--strategies", self.framework, "--python", sys.executable),
            *("--cases=cases.csv", "--data=signed", "--budget=0.001", "--modes=chained"),
        )
        self.assertEqual(len(rows), len(lines))
        for row in rows:
            # A plain BLAS adds its products in turn.
            may_round = row["op"] in ("sumsq", "dot", "meanvar")
            self.assertIn(row["status"], ("ok", "inaccurate") if may_round else ("ok",), row)
