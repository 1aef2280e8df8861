"""Operations that a plug-in declares with `reducebench.operation`."""

import sys

from harness import ROOT, ProgramTest, answers, main
from verify_checks import failures, reproduce

PYTHON = ["--python", sys.executable]
TEMPLATE = (ROOT / "strategies/template/add_rmsnorm.py").read_text()
ROWS = ["--shapes=1x1,300x2,7x33,3x20011"]
GRADIENTS = """
import numpy as np
import reducebench

@reducebench.operation(
    framework="numpy",
    inputs={"x": "element", "scale": ("row", "f32"), "at": ("row", "i64")},
    outputs={"picked": "row", "columns": "column"},
    attributes={"power": 2},
    types="f16,f32",
)
def weighted(x, scale, at, power):
    return x[np.arange(len(x)), at], (x**power * scale[:, None]).sum(0)

@reducebench.strategy(framework="numpy", ops=weighted, types="f16,f32")
def mine(x, scale, at, power):
    picked, columns = weighted(x.astype("f8"), scale, at, power)
    return picked, columns
"""
IN_C = """
#include <reducebench/strategy.h>

static const char *plan(const rb_case *what, rb_plan *plan) { return NULL; }

static const char *run(const rb_call *call) {
    for (int64_t i = 0; i < call->what->n; i++) {
        ((float *)call->output)[i] = 2 * ((const float *)call->input)[i];
    }
    return NULL;
}

RB_STRATEGY = {RB_STRATEGY_HEADER, .name = "in-c", .backend = RB_CPU, .types = RB_BIT(RB_F32),
               .shapes = RB_BIT(RB_ROW_SCAN), .plan = plan, .run = run, .operations = "twice"};
"""


def declaration(body, outputs='{"y": "element"}', more=""):
    return f"""
import reducebench
@reducebench.operation(framework="numpy", inputs={{"x": "element"}}, outputs={outputs}, {more})
def twice(x):
    return {body}
"""


class Declared(ProgramTest):
    def plugin(self, text, *changes):
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new)
        (self.folder / "mine.py").write_text(text)
        return ["--plugin=mine.py", *PYTHON]

    def test_the_template_is_timed_under_a_ceiling_with_all_its_bytes(self):
        axes = ["--shapes=300x64", "--attr=eps=0.5", "--modes=all"]
        rows = self.sweep(*self.plugin(TEMPLATE), *axes, "--strategies=copy-ceiling")
        self.assertEqual(
            {
                (row["op"], row["status"], row["attrs"], row["ceiling"], row["bytes"])
                for row in rows
            },
            {
                ("add-rmsnorm", status, "eps=0.5", "copy-ceiling", str(4 * (4 * 300 * 64 + 64)))
                for status in ("ok", "limit")
            },
        )

    def test_right_entrants_pass_with_narrow_steps_too(self):
        narrow = (
            ("ops=add_rmsnorm)", 'ops=add_rmsnorm, types="f16,f32")'),
            ("total, total) /", 'total, total, dtype="f8") /'),
            ("total * rstd[:, None] *", "(total * rstd[:, None]).astype(x.dtype) *"),
        )
        self.assertIn("1 passed and 0", self.verify(*self.plugin(TEMPLATE, *narrow), *ROWS))
        self.assertIn("1 passed and 0", self.verify(*self.plugin(GRADIENTS), *ROWS))

    def test_wrong_entrants_are_caught_and_reproduced(self):
        for text, old, new in (
            (TEMPLATE, "x.shape[1] + eps)", "x.shape[1]) + eps"),
            (TEMPLATE, "total, total)", "total[:, :20000], total[:, :20000])"),
            (TEMPLATE, "None] * weight, total", "None] * weight, x"),
            (
                GRADIENTS,
                "return picked, columns",
                "return picked, columns - (x[-1:] ** 2 * scale[-1:, None]).sum(0)",
            ),
        ):
            with self.subTest(new):
                (found, *_) = failures(self.verify(*self.plugin(text, (old, new)), *ROWS, status=1))
                self.assertEqual(reproduce(self, found, None)["status"], "wrong")

    def test_a_kept_answer_is_caught_in_timed_calls(self):
        keeps = "return picked, kept.setdefault(x.shape, columns)\nkept = {}"
        plugin = self.plugin(GRADIENTS, ("return picked, columns", keeps))
        (row,) = answers(self.sweep(*plugin, "--shapes=900x40", status=1))
        self.assertRegex(row["note"], "in a timed call .* expected columns")

    def test_a_compiled_plug_in_can_claim_one_from_any_file(self):
        (self.folder / "mine.c").write_text(IN_C)
        for body, status in ("2 * x", 0), ("3 * x", 1):
            self.verify("--plugin=mine.c", *self.plugin(declaration(body)), *ROWS, status=status)

    def test_a_mistake_in_the_declaration_is_named(self):
        for naming, text in (
            ("A row must not depend on others", declaration("x - x.mean(0)")),
            ("a sum over the rows", declaration("x.max(0)", '{"y": "column"}')),
            ("y has the shape (3,), and must have (3, 8)", declaration("x.sum(1)")),
            ("a reference must stay in f64", declaration('x.astype("f4")')),
            ("it must return y", declaration("x, x")),
            ("ZeroDivisionError", declaration("1 // 0")),
            ("element, row or column for y", declaration("x", '{"y": "rows"}')),
            ("not f16, bf16, f32 or f64: i32", declaration("x", '{"y": ("row", "i32")}')),
            ("a name that is taken", declaration("x", more='name="softmax"')),
            ("the values 'big' are none of", declaration("x", more='values="big"')),
        ):
            with self.subTest(naming):
                result = self.reducebench("list", *self.plugin(text), status=2)
                self.assertIn(naming, result.stderr.splitlines()[-1])


if __name__ == "__main__":
    main()
