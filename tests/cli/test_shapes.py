"""--shapes, --axes and --cases, and `verify` on tensors."""

import itertools

from arrays import np, reduce_axes, sample, save
from harness import ROOT, TEST_PLUGINS, ProgramTest, answers, main, read_rows
from verify_checks import failures, reproduce

PLAIN = "--strategies=cpu-any-shape"
HEADER = "op,type,shape,axes\n"


def cases(rows):
    return sorted({(row["op"], row["type"], row["shape"], row["axes"]) for row in rows})


class Options(ProgramTest):
    def test_shapes_are_crossed_with_the_axes_that_they_have(self):
        axes = ["--shapes=2^3x5,2x3x4", "--axes=0,-1,1,2+0", "--data=ones", "--profile", PLAIN]
        result = self.reducebench("run", "--backend=cpu", *axes, "-o", "out.csv")
        self.assertIn("left out --axes 2+0: the shape 8x5 has no axis 2", result.stderr)
        rows = read_rows(self.folder / "out.csv")
        self.assertEqual(
            [f"{row['shape']}/{row['axes']}/{row['n']}" for row in rows if row["mode"] == "cold"],
            ["8x5/0/40", "8x5/1/40", "2x3x4/0/24", "2x3x4/2/24", "2x3x4/1/24", "2x3x4/0 2/24"],
        )

    def test_a_shape_reaches_the_strategies_of_its_simplest_form(self):
        rows = self.sweep("--shapes=6x7x8", "--axes=0,1+2,all")
        any_shape = {"cpu-any-shape", "cpu-simd", "cpu-exact"}
        for axes, names in (
            ("0", any_shape),
            ("1 2", {*any_shape, "cpu-serial"}),
            ("0 1 2", {*any_shape, "cpu-serial"}),
        ):
            self.assertEqual({row["strategy"] for row in answers(rows, axes=axes)}, names)

    def test_sizes_and_segments_leave_the_shape_empty(self):
        rows = self.sweep("--sizes=100", "--segments=10", PLAIN)
        self.assertEqual(cases(rows), [("sum", "f32", "", "")])

    def test_shards_share_out_the_shapes(self):
        axes = ["--shapes=3x4,5x6x7", "--axes=0,1", PLAIN]
        parts = [cases(self.sweep(*axes, f"--shard={shard}/2")) for shard in (1, 2)]
        self.assertEqual([len(part) for part in parts], [2, 2])
        self.assertEqual(sorted(parts[0] + parts[1]), cases(self.sweep(*axes)))

    def test_mistakes_are_named(self):
        matrix = save(self, np.zeros((2, 3)), "f4")
        for arguments, naming in (
            ("--shapes=3x", "'3x' is not a shape"),
            ("--shapes=3x-4", "'3x-4' is not a shape"),
            ("--shapes=1x1x1x1x1x1x1x1x1", "more than 8 axes"),
            ("--shapes=2^40x2^40x0", "too large"),
            ("--shapes=3x4 --axes=0+", "'0+' is not a set"),
            ("--shapes=3x4 --axes=2,-3", "the shape 3x4 has no axis 2"),
            ("--shapes=3x4 --axes=1+-1", "axis 1 of the shape 3x4 is named twice"),
            ("--shapes=3x4x5 --axes=0+2 --ops=cumsum", "a scan runs along one axis"),
            ("--shapes=3x4 --sizes=12", "--sizes can't go with it"),
            ("--shapes=3x4 --segments=4", "--segments can't go with it"),
            (f"--input={matrix} --shapes=3x2", "--shapes can't go with it"),
            (f"--input={matrix} --axes=2", "the shape 2x3 has no axis 2"),
            ("--cases=absent.csv", "can't read absent.csv"),
        ):
            with self.subTest(arguments):
                self.assert_refused("run", "--backend=cpu", *arguments.split(), naming=naming)


class CaseFiles(ProgramTest):
    def write(self, text):
        (self.folder / "cases.csv").write_bytes(text.encode())
        return "--cases=cases.csv"

    def test_each_line_is_one_case_however_it_was_saved(self):
        for text in (
            HEADER + "sum,f32,4x5x6,0 2\nargmax,i8,7,0\ncumsum,f32,3x2,-2\n",
            HEADER + "sum,f32,4x5x6,0+2\nargmax,i8,7.0,0.00E+00\ncumsum,f32,3x2,-2.0\n",
            "\ufeffMy cases;;\r\nAxes;Shape ;note;Type;Op\r\n"
            '"0,2";4 \u00d7 5 \u00d7 6;"a;""\nb";F32;Sum\r\n'
            ";;;;\r\nall;7;;i8;argmax;\r\n0;3X2;;f32;cumsum",
        ):
            self.assertEqual(
                cases(self.sweep(self.write(text), PLAIN)),
                [
                    ("argmax", "i8", "7", "0"),
                    ("cumsum", "f32", "3x2", "0"),
                    ("sum", "f32", "4x5x6", "0 2"),
                ],
            )

    def test_ops_and_types_choose_among_the_lines(self):
        file = self.write(HEADER + "median,f32,4x5,0\nsum,i32,4x5,1\nsum,f32,4x5,0\n")
        rows = self.sweep(file, "--ops=sum", "--types=i32", PLAIN)
        self.assertEqual(cases(rows), [("sum", "i32", "4x5", "1")])
        self.assertRegex(self.verify(file, "--ops=sum", PLAIN), "passed +cpu-any-shape")

    def test_mistakes_are_named_with_their_line(self):
        for line, naming in (
            ("median,f32,4x5,0", "line 2: there is no operator 'median'"),
            ("sum,f128,4x5,0", "line 2: there is no type 'f128'"),
            ("sum,f32,4x5,2", "line 2: the shape 4x5 has no axis 2"),
            ("sum,f32,4x5,0.1", "line 2: '0.1' is not a set of"),
            ("sum,f32,4x5,0x1", "line 2: '0x1' is not a set of"),
            ("sum,f32,4x5,0,1", "line 2: it has more cells"),
            ("\nsum,f32,4x5", "line 3: it has no axes"),
            ("sum,f32,6.71E+07,0", "line 2: a spreadsheet has rounded"),
            ("cumsum,f32,2x3x4,0 2", "line 2: a scan runs along one axis"),
            ('sum,f32,"4x5,0', "line 2: a quote is never closed"),
            ("", "has no cases"),
        ):
            with self.subTest(line):
                self.assert_refused(
                    "run", "--backend=cpu", self.write(HEADER + line), naming=naming
                )

    def test_the_output_may_not_replace_it(self):
        file = self.write(HEADER + "sum,f32,4x5,0\n")
        self.assert_refused("run", "--backend=cpu", file, "-o", "cases.csv", naming="cases.csv")


class Reference(ProgramTest):
    """Every output of the reference, against NumPy's."""

    def replay(self, array, axes, op, results, status=0):
        for name, part in zip(("values.bin", "second.bin"), results):
            (self.folder / name).write_bytes(part.tobytes())
        options = ["--input", save(self, array), "--axes", "+".join(map(str, axes)), "--ops", op]
        return self.verify("--plugin", TEST_PLUGINS / "replay.c", *options, status=status)

    def assert_agrees(self, array, axes, ops):
        for op in ops:
            self.replay(array, axes, op, reduce_axes(op, array, axes))

    def test_every_set_of_axes_in_both_orders(self):
        for order, count in itertools.product("CF", (1, 2, 3)):
            array = np.asarray(sample("i1", 3 * 70 * 5).reshape(3, 70, 5), order=order)
            for axes in itertools.combinations(range(3), count):
                with self.subTest(order=order, axes=axes):
                    self.assert_agrees(
                        array, axes, ["sum", "argmax"] + ["cumsum"] * (axes != (0, 2))
                    )

    def test_shapes_that_take_several_tiles_and_batches(self):
        for shape, axis in ((1100, 67), 0), ((3, 17000, 2), 1), ((70, 16390), 0), ((35, 30011), 1):
            with self.subTest(shape):
                array = sample("f4", np.prod(shape)).reshape(shape)
                self.assert_agrees(array, (axis,), ["sum", "argmin", "cumsum"])

    def test_the_first_wrong_output_is_shown(self):
        values = np.array([3, 3, 4, 3, 103], "f4")
        report = self.replay(np.ones((3, 5), "f4"), (0,), "sum", [values], status=1)
        self.assertIn("expected 3 for output 2, got 4", report)


class Operators(ProgramTest):
    def test_an_element_of_two_fields_takes_up_the_last_axis(self):
        array = sample("i4", 5 * 3 * 2).reshape(5, 3, 2)
        plugin = ["--plugin", ROOT / "strategies/operators/affine.c", PLAIN]
        plugin += ["--input", save(self, array)]
        rows = answers(self.sweep(*plugin, "--axes=0"))
        self.assertEqual(
            [(row["op"], row["shape"], row["status"]) for row in rows],
            [("affine", "5x3", "ok"), ("affine-scan", "5x3", "ok")],
        )
        self.assert_refused("run", "--backend=cpu", *plugin, "--axes=-1", naming="last axis")


class WrongStrides(ProgramTest):
    def assert_shrunk(self, env, command):
        plugin = ["--plugin", TEST_PLUGINS / "transposed.c", "--suite=quick"]
        (failure,) = failures(self.verify(*plugin, status=1, env=env))
        self.assertRegex(failure["command"], command)
        self.assertIn("stride", failure["cause"])
        self.assertEqual(reproduce(self, failure, env)["what"], failure["what"])

    def test_a_transposed_stride_is_caught(self):
        self.assert_shrunk({}, "--shapes 3x2 --axes 0 --data")

    def test_an_assumed_order_is_caught(self):
        self.assert_shrunk(
            {"ASSUMES_C_ORDER": "1"}, "--shapes [12x]+ --axes [01] --order (F|padded)"
        )

    def test_an_ignored_gap_is_caught(self):
        self.assert_shrunk({"ASSUMES_NO_GAPS": "1"}, "--shapes [12x]+ .*--order (padded|stepped)")

    def test_a_large_shape_shrinks(self):
        plugin = ["--plugin", TEST_PLUGINS / "transposed.c"]
        (failure,) = failures(self.verify(*plugin, "--shapes=1x40x30x7", "--axes=1", status=1))
        self.assertRegex(failure["command"], "--shapes (3x2|2x3) --axes 0 --data")

    def test_run_gives_it_no_time(self):
        plugin = ["--plugin", TEST_PLUGINS / "transposed.c", "--types=i32", "--axes=0"]
        rows = self.sweep(*plugin, "--shapes=300x300,300x200", status=1)
        statuses = [row["status"] for row in answers(rows, strategy="transposed")]
        self.assertEqual(statuses, ["ok", "wrong"])


if __name__ == "__main__":
    main()
