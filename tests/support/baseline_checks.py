"""Shapes on which a framework's baseline makes another call than its usual one."""

import sys

BY_KEY = "sum mean min max count histogram"


class BaselineChecks:
    framework = ""
    # Each is a shape, its axes and its operators.
    cases = ()
    types = "f32"
    # Each baseline by key, and its operations.
    by_key = {}

    def test_each_call_by_key_is_right(self):
        lines = ["histogram,u8,5003,0,zipf-200,", "histogram,i64,5003,0,hot-9,"]
        for op in "sum", "mean", "min", "max", "count":
            lines += [f"{op},f32,5003,0,sorted-9,", f"{op},f32,3x4001x5,1,zipf-9000,key=i64"]
        lines += ["sum,bf16,4001x40,0,uniform-999,", "sum,i64,301x5,0,hot-20,"]
        (self.folder / "cases.csv").write_text("\n".join(["op,type,shape,axes,keys,attrs", *lines]))
        rows = self.sweep(
            *("--strategies", ",".join(self.by_key), "--python", sys.executable),
            *("--cases=cases.csv", "--data=signed", "--budget=0.001", "--modes=chained,host"),
        )
        for name, ops in self.by_key.items():
            mode = "host" if name.endswith("bincount") else "chained"  # it can't be captured
            own = [row for row in rows if (row["strategy"], row["mode"]) == (name, mode)]
            self.assertEqual({row["op"] for row in own if row["status"] == "ok"}, {*ops.split()})
        self.assertEqual({row["status"] for row in rows} - {"skipped"}, {"ok"})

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
