"""Tensors that are not in C order: timed as they lie, checked in full, and named in the results."""

import sys

from harness import TEST_PLUGINS, ProgramTest, answers, main
from verify_checks import failures, reproduce

ANY = "--strategies=cpu-any-shape"
RUN = ["run", "--backend=cpu", ANY]
STRIDES = {
    "C": "",
    "F": "1 4 24",
    "padded": "51 8 1",
    "stepped": "81 13 2",
    "channels-last": "30 1 6",
    "swapped": "5 20 1",
    "reversed": "'-30 -5 -1",
    "reversed-last": "30 5 -1",
    "broadcast": "0 5 1",
    "0x-40x2": "0 -40 2",
}


class Views(ProgramTest):
    def cases(self, *lines):
        (self.folder / "cases.csv").write_text("\n".join(["op,type,shape,axes,strides", *lines]))
        return "--cases=cases.csv"

    def test_every_order_is_timed_and_recorded(self):
        options = ["--shapes=4x6x5", "--axes=1,1+2", "--ops=sum,argmax,dot,cumsum"]
        rows = answers(self.sweep(ANY, *options, "--order", ",".join(STRIDES)))
        self.assertEqual([row["strides"] for row in rows[:20:2]], list(STRIDES.values()))
        self.assertEqual([row["status"] for row in rows], ["ok"] * 80)

    def test_bytes_count_each_element_once_and_so_does_the_ceiling(self):
        orders = "--order=C,stepped,reversed,broadcast"
        rows = self.sweep(f"{ANY},read-ceiling", "--shapes=300x5000", "--axes=1", orders)
        whole, one_row = 4 * (300 * 5000 + 300), 4 * (5000 + 300)
        self.assertEqual([int(row["bytes"]) for row in rows], [whole] * 6 + [one_row] * 2)
        self.assertEqual({row["status"] for row in rows}, {"ok", "limit"})

    def test_a_scan_of_a_broadcast_view_has_no_ceiling(self):
        options = ["--shapes=30x50", "--axes=1", "--order=broadcast", "--ops=cumsum"]
        rows = self.sweep(f"{ANY},copy-ceiling", *options)
        found = {(row["status"], row["ceiling_us"]) for row in rows}
        self.assertEqual(found, {("ok", ""), ("skipped", "")})

    def test_a_file_of_cases_takes_words_and_strides(self):
        cells = ["channels_last", '"(30, 1, 6)"', "'-30 -5 -1", "", "30 5 1", "0 0 3"]
        lines = [f"sum,f32,4x6x5,2,{cell}" for cell in cells]
        lines += ["sum,f32,9,0,2.0", "sum,f32,1x3,1,99 2", "sum,f32,1x3,1,7 2", "sum,f32,1x4,1,F"]
        rows = answers(self.sweep(ANY, self.cases(*lines)))
        expected = ["30 1 6", "'-30 -5 -1", "", "0 0 3", "2", "9 2", ""]
        self.assertEqual([row["strides"] for row in rows], expected)
        self.assertEqual({row["status"] for row in rows}, {"ok"})

    def test_strides_that_describe_no_view_are_refused(self):
        for cell, cause in (
            ("1 1", "overlap"),
            ("4 1", "overlap"),
            ("-4 1", "overlap"),
            ("5 4", "interleave"),
            ("5", "one stride for each axis"),
            ("5 1 1", "one stride for each axis"),
            ("5 1.5", "not one of C, F, "),
            ("nhwc", "not one of C, F, "),
            (f"{2**56} 1", "too far"),
            (f"{-(2**70)} 1", "too far"),
        ):
            with self.subTest(cell):
                self.assert_refused(*RUN, self.cases(f"sum,f32,4x5,0,{cell}"), naming=cause)
                self.assert_refused(*RUN, "--shapes=4x5", f"--order={cell}", naming=cause)

    def test_a_view_too_wide_for_memory_is_skipped(self):
        (row,) = self.sweep(ANY, "--shapes=2x2", f"--order={2**55}x1")
        self.assertIn("out of memory", row["note"])

    def test_rows_that_repeat_an_element_are_verified_but_not_timed(self):
        view = ["--shapes=4x5", "--axes=0", "--order=broadcast"]
        for command in ("run", "explain"):
            self.assert_refused(command, *RUN[1:], *view, naming="a reduced axis has the stride 0")
        self.assertIn("1 passed", self.verify(ANY, *view, "--ops=sum", "--types=f32"))

    def test_an_answer_kept_from_an_earlier_call_is_caught(self):
        plugin = ["--plugin", TEST_PLUGINS / "keeps_answers.c", "--strategies=keeps-answers"]
        views = ["--shapes=3x700,700x30", "--axes=1", "--order=reversed,broadcast"]
        rows = self.sweep(*plugin, *views, status=1)
        self.assertEqual([row["status"] for row in rows], ["wrong"] * 4)
        for order in ("reversed", "broadcast"):
            self.verify(*plugin, *views[:2], f"--order={order}", "--data=changing", status=1)
        rows = self.sweep(*plugin, *views, env={"HONEST": "1"})
        self.assertEqual([row["status"] for row in rows], ["ok"] * 4)

    def test_a_failure_on_listed_strides_can_be_reproduced(self):
        plugin, env = ["--plugin", TEST_PLUGINS / "transposed.c"], {"ASSUMES_NO_GAPS": "1"}
        report = self.verify(*plugin, self.cases("sum,i32,4x5,1,20 1"), status=1, env=env)
        (failure,) = failures(report)
        self.assertIn("--order 20x1 ", failure["command"])
        self.assertEqual(reproduce(self, failure, env)["what"], failure["what"])

    def test_indices_without_values_are_not_credited_with_the_values(self):
        both = ["--strategies=cpu-any-shape,numpy", "--python", sys.executable]
        rows = answers(self.sweep(*both, "--ops=argmax", "--shapes=300x7", "--axes=1"))
        written = {row["strategy"]: int(row["bytes"]) - 300 * 7 * 4 for row in rows}
        self.assertEqual(written, {"cpu-any-shape": 300 * (4 + 8), "numpy": 300 * 8})

    def test_explain_names_the_layout(self):
        view = ["--shapes=4x6x5", "--axes=2", "--order=channels-last"]
        said = self.reducebench("explain", *RUN[1:], *view).stdout
        self.assertIn("axes 2, channels-last", said)


if __name__ == "__main__":
    main()
