"""No row of --cases is dropped, and no cell that would change its case is ignored."""

from harness import ProgramTest, main

HEADER = "op,type,shape,axes"


class CaseColumns(ProgramTest):
    def write(self, *lines):
        (self.folder / "cases.csv").write_text("\n".join(lines))
        return "--cases=cases.csv"

    def shapes(self, *lines):
        rows = self.sweep(self.write(*lines), "--strategies=cpu-any-shape")
        return sorted(row["shape"] for row in rows)

    def refused(self, *lines, naming):
        self.assert_refused("run", "--backend=cpu", self.write(*lines), naming=naming)

    def test_a_case_may_have_a_hash_in_its_name(self):
        lines = ["#1,sum,f32,2x3,0", "# small, odd, and slow", "#top case,sum,f32,4x5,0"]
        self.assertEqual(self.shapes(f"id,{HEADER}", *lines), ["2x3", "4x5"])

    def test_a_comment_is_still_one(self):
        lines = ["#sum,f32,2x3,0", "# sum,f32,3x4,0", "#1", "#", "sum,f32,4x5,0"]
        self.assertEqual(self.shapes(HEADER, *lines), ["4x5"])

    def test_a_mistake_after_a_hash_is_named(self):
        self.refused(f"id,{HEADER}", "#1,sum,f32,,0", naming="line 2: it has no shape")
        self.refused(HEADER, "#1,sum,f32,4x5,0", naming="line 2: it has more cells")
        self.refused(HEADER, "#REF!,f32,4x5,0", naming="line 2: there is no operator '#ref!'")

    def test_a_cell_that_would_change_the_case_is_refused(self):
        for column, cell in (
            ("stride", "1"),
            ("order", "f"),
            ("layout", "channels_last"),
            ("offset", "1"),
            ("segments", "ragged-8"),
            ("data", "cancel"),
            ("key", "uniform-10"),
            ("bins", "10"),
            ("attributes", "k=5"),
        ):
            with self.subTest(column=column, cell=cell):
                naming = f"line 2: a file of cases can't give {column} '{cell}'"
                self.refused(f"{HEADER},{column}", f"sum,f32,4x5,0,{cell}", naming=naming)

    def test_one_that_would_not_is_taken(self):
        lines = ["sum,f32,2x3,0,,0", 'sum,f32,4x5,0,"(5, 1)",', "sum,f32,1x6,1,99x1,0.0"]
        lines += ["sum,f32,7,0,1.0,NA"]
        shapes = self.shapes(f"{HEADER},strides,offset", *lines)
        self.assertEqual(shapes, ["1x6", "2x3", "4x5", "7"])

    def test_a_joined_file_has_its_own_columns(self):
        lines = [f"{HEADER},note", "sum,f32,2x3,0", f"{HEADER},offset", "sum,f32,4x5,0,1"]
        self.refused(*lines, naming="line 4: a file of cases can't give offset")

    def test_any_other_column_is_named(self):
        file = self.write(f"{HEADER},transposed", "sum,f32,4x5,0,yes")
        said = self.reducebench("verify", "--backend=cpu", file, "--strategies=cpu-any-shape")
        self.assertIn("make the cases, and not transposed", said.stderr)


if __name__ == "__main__":
    main()
