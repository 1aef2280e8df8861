"""What spreadsheets and pandas do to a file is undone, or refused with its cause."""

import os

from harness import main, read_rows
from made_up_runs import AnalysisTest, as_csv, row

REQUIRED = ["device", "backend", "strategy", "type", "op", "n", "mode", "status"]
REQUIRED += ["time_us", "round_us"]
# One round of 153.027 µs, with the bandwidth that follows.
ONE_ROUND = {"n": 2**24, "bytes": 2**26, "gb_per_s": "438.543", "ceiling_us": "150.125"}
ONE_ROUND |= {"time_us": "153.027", "round_us": "153.027"}


class SavedFiles(AnalysisTest):
    def read_back(self, *rows, **dialect):
        saved = as_csv([{**each, "shard": "1 of 1"} for each in rows], **dialect)
        self.reducebench("merge", self.save("saved.csv", saved), "-o", "read.csv")
        return read_rows(self.folder / "read.csv")

    def assert_reads(self, saved, **expected):
        (read,) = self.read_back(saved, delimiter=";")
        self.assertEqual({column: read[column] for column in expected}, expected, saved)


class Numbers(SavedFiles):
    def test_a_point_that_was_taken_for_a_thousands_separator(self):
        lost = {"time_us": "153027", "round_us": "153027"}
        for column, cells in (
            ("time_us is 153027", lost),
            ("time_us is 153027", {**lost, "gb_per_s": "438543", "ceiling_us": "150125"}),
            ("time_us is 153027", {**lost, "bytes": ""}),
            ("gb_per_s is 438543", {"gb_per_s": "438543"}),
            ("ceiling_us is 150125", {"ceiling_us": "150125"}),
        ):
            with self.subTest(cells):
                self.save("a.csv", [row(**{**ONE_ROUND, **cells})])
                self.assert_refused("best", "a.csv", naming=f"a.csv:2: {column}, but")

    def test_a_time_that_is_truly_so_long(self):
        slow = {"time_us": "153027", "round_us": "153027", "gb_per_s": "0.438543"}
        self.assert_reads(row(**{**ONE_ROUND, **slow}), time_us="153027")

    def test_no_number_is_written_with_three_decimals(self):
        expected = {"time_us": "153.0270", "round_us": "153.0270", "gb_per_s": "438.5430"}
        self.assert_reads(row(**ONE_ROUND, value="-1.125"), **expected, value="-1.1250")

    def test_the_other_numbers_show_the_decimal_mark(self):
        whole = {"block": "256.000", "index": "-1.000", "shape": "512.000", "axes": "0.000"}
        expected = {"block": "256", "index": "-1", "shape": "512", "axes": "0", "n": "512"}
        self.assert_reads(row(**whole, n="512.000", schema="1.000", time_us="10.000"), **expected)
        self.assert_reads(row(n="256,000", clock_mhz="1,980"), n="256000", clock_mhz="1980")
        self.assert_reads(
            row(n="256.000", clock_mhz="1.980", time_us="10,0"), n="256000", clock_mhz="1980"
        )

    def test_a_later_row_may_show_it(self):
        rows = self.read_back(row(status="skipped", block="256.000"), row("thrust"))
        self.assertEqual([each["block"] for each in rows], ["256", "auto"])

    def test_a_number_that_still_reads_two_ways(self):
        for naming, rows in (
            ("n '256.000' could have", [row(n="256.000", time_us=10)]),
            ("so '1.000' reads two ways", [row(n="1.000", cache_bytes="52.428.800")]),
            ("so '3,352' reads two ways", [row(gb_per_s="3,352"), row("x", time_us="10,0")]),
        ):
            self.assert_refused("best", self.save("a.csv", rows), naming=naming)

    def test_pandas_with_decimal_commas_leaves_the_points_in_a_column_of_rounds(self):
        times = {"119.392": "119.3 119.392 119.5", "47000.5": "47000.5", "153.027": "153.027"}
        rows = [row(f"s{i}", time_us=time, round_us=times[time]) for i, time in enumerate(times)]
        commas = [{**each, "time_us": each["time_us"].replace(".", ",")} for each in rows]
        files = self.save("a.csv", rows), self.save("b.csv", as_csv(commas, delimiter=";"))
        clean, saved = (self.json_from("export", file)["benchmarks"] for file in files)
        self.assertEqual(saved, clean)

    def test_a_time_that_was_rounded_comes_from_the_rounds(self):
        self.assert_reads(row(time=0.0034, time_us="0.003"), time_us="0.0034")
        self.assert_reads(row(time=0.0004, time_us="0.000"), time_us="0.0004")

    def test_a_shape_whose_product_is_no_double(self):
        shape = "x".join(map(str, (3**17, 3**17, 3)))
        self.assert_reads(row(shape=shape, axes=0, n=3**35), shape=shape)


class Words(SavedFiles):
    def test_each_way_to_write_an_empty_cell(self):
        columns = ["segment", "block", "note", "battery", "index", "gb_per_s", "repeatable"]
        columns += ["shape", "axes", "timestamp"]
        for word in "NA", "NaN", "nan", "<NA>", "NaT", "#N/A":
            self.assert_reads(row(**dict.fromkeys(columns, word)), **dict.fromkeys(columns, ""))
        self.assert_reads(row(value="nan", expected="NaN"), value="nan", expected="")

    def test_names_in_any_case(self):
        names = {"backend": "cuda", "strategy": "cub", "type": "bf16", "op": "sum", "mode": "hot"}
        names |= {"data": "ones", "block": "auto", "shape": "1024x1024", "segment": "ragged-3"}
        self.assert_reads(row(**{k: v.upper() for k, v in names.items()}, axes=0), **names)
        kept = {"data": "Weights.npy", "params": "TILE=8", "label": "Mine"}
        self.assert_reads(row(**kept), **kept)
        self.assert_refused("best", self.save("a.csv", [row(backend="gpu")]), naming="cuda or cpu")

    def test_what_run_writes_reads_back(self):
        run = ["--strategies=cpu-simd", "--sizes=8", "--shard=1/1"]
        for label, expected in (
            (os.fsdecode(b"caf\xe9"), r"caf\xE9"),
            ("NaN", "'NaN"),
            (" µs ", " µs "),
        ):
            self.sweep(*run, "--label", label)
            self.reducebench("merge", "sweep.csv", "-o", "read.csv")
            self.assertEqual(read_rows(self.folder / "read.csv")[0]["label"], expected)


class Dates(SavedFiles):
    def two_runs(self, older, newer):
        new = [row(name, time, run="b", timestamp=newer) for name, time in (("cub", 9), ("x", 3))]
        old = [row(name, time, run="a", timestamp=older) for name, time in (("cub", 8), ("x", 4))]
        return self.save("a.csv", new + old)

    def test_each_spelling_is_the_same_instant(self):
        for text, plain in {
            "2026-01-31 13:05:40.123000+00:00": "2026-01-31T13:05:40.123Z",
            "2026-01-31T18:35:40+05:30": "2026-01-31T13:05:40Z",
            "2026-01-31 13:05:40 UTC": "2026-01-31T13:05:40Z",
            "31.01.2026 13:05:40,12": "2026-01-31T13:05:40.12Z",
            "01.02.26 13:05": "2026-02-01T13:05Z",
            "1/31/2026 1:05 PM": "2026-01-31T13:05Z",
            "1/31/26 12:05:40 AM": "2026-01-31T00:05:40Z",
            "31/01/2026 13:05": "2026-01-31T13:05Z",
            "2026/1/31 13:05": "2026-01-31T13:05Z",
            "31-Jan-26": "2026-01-31",
            "01/02/2026 13:05": "01/02/2026 13:05",
        }.items():
            self.assert_reads(row(timestamp=text), timestamp=plain)

    def test_the_newest_run_counts_wherever_it_stands(self):
        for older, newer in (
            ("31.12.2025 23:59", "01.01.2026 00:00"),
            ("2026-01-31T09:00:00.000Z", "1/31/2026 1:05 PM"),
            ("2026-01-30", "2026-01-31 00:00"),
        ):
            self.assertIn("3.00×", self.reducebench("best", self.two_runs(older, newer)).stdout)

    def test_dates_that_no_longer_order_the_runs(self):
        for older, newer in (
            ("01/02/2026 10:00", "02/01/2026 10:00"),
            ("2026-01-31T13:05:10.000Z", "31.01.2026 13:05"),
            ("2026-01-31", "2026-01-31"),
            ("2026-01-31T13:05:10.000Z", "05:40.1"),
            ("46053.4", "46053.5"),
        ):
            for command in ["best"], ["report", "-o", "report"], ["history"]:
                self.assert_refused(*command, self.two_runs(older, newer), naming="timestamp")

    def test_one_run_needs_no_date(self):
        self.reducebench("best", self.save("a.csv", [row(timestamp="05:40.1")]))


class LostColumns(SavedFiles):
    def only(self, columns, *rows):
        return self.save("a.csv", [{column: each[column] for column in columns} for each in rows])

    def test_different_cases_are_not_taken_for_one(self):
        two = self.only(REQUIRED, row(block=64), row("thrust"), row(time=20, block=128))
        for command in ["best", two], ["export", two], ["compare", two, two]:
            naming = "a.csv:4: nothing tells this row's case from that of line 2, as the file "
            self.assert_refused(*command, naming=naming + "lacks the columns data, shape")

    def test_nor_are_those_of_one_run_without_the_newer_columns(self):
        rows = [row(time=time, run="r1", grid="", items="") for time in (10, 20)]
        self.assert_refused("best", self.save("a.csv", rows), naming="keys, attrs, params; keep")

    def test_cases_that_differ_copies_and_named_runs_are_read(self):
        self.reducebench("best", self.only(REQUIRED, row(), row("thrust"), row(n=8), row()))
        self.reducebench("best", self.only([*REQUIRED, "run"], row(run=1), row(time=9, run=2)))


if __name__ == "__main__":
    main()
