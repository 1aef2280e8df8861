"""The analysis commands take the options of `run` as filters."""

from harness import main
from made_up_runs import AnalysisTest, row

ROWS = {
    "plain": {},
    "half": {"type": "f16", "op": "max", "mode": "cold"},
    "small": {"n": 1000, "offset": 3, "data": "a,b.npy"},
    "rows": {"segment": "1024"},
    "ragged": {"segment": "ragged-256"},
    "matrix": {"shape": "1024x1024", "axes": "1"},
    "blocked": {"block": "256", "params": "TILE=1024 UNROLL=4"},
    "tuned": {"block": "", "params": "TILE=64 UNROLL=4"},
}


class Filters(AnalysisTest):
    def setUp(self):
        super().setUp()
        self.save("in.csv", [row(name, **cells) for name, cells in ROWS.items()])

    def kept(self, *options):
        cases = self.json_from("compare", "in.csv", "in.csv", "--format", "json", *options)["cases"]
        return {case["strategy"] for case in cases}

    def test_each_takes_a_list_as_run_does(self):
        self.save("cases.csv", "op,type,shape,axes\nsum,f32,1Kix1Ki,-1\nmax,f16,2^20,0\n")
        expected = {
            ("--strategies", "r*,half"): {"rows", "ragged", "half"},
            ("--types", "F16,i8"): {"half"},
            ("--types", "torch.float16"): {"half"},
            ("--types", "all", "--backend", "cuda"): {*ROWS},
            ("--ops", "max", "--modes", "cold,hot"): {"half"},
            ("--sizes", "1e3,2^21..2^24"): {"small"},
            ("--offsets", "1..4:+1"): {"small"},
            ("--data", "a,b.npy"): {"small"},
            ("--segments", "2^10,ragged"): {"rows", "ragged"},
            ("--shapes", "1000,1Kix1Ki"): {"small", "matrix"},
            ("--axes", "1,5"): {"matrix"},
            ("--cases", "cases.csv"): {"matrix", "half"},
            ("--blocks", "256"): {"blocked", "tuned"},
            ("--blocks", "auto"): {*ROWS} - {"blocked"},
            ("--param", "TILE=1Ki", "--param", "UNROLL=4"): {*ROWS} - {"tuned"},
            ("--up-to", "2MiB"): {"small", "half"},
            ("--above", "1000"): {*ROWS} - {"small"},
        }
        for options, names in expected.items():
            self.assertEqual(self.kept(*options), names, options)

    def test_the_start_of_a_name_serves_if_no_other_has_it(self):
        options = ["--type", "f32", "--op", "sum", "--mode", "steady", "--offset", 0, "--seg", 1024]
        self.assertIn("rows of 1024", self.reducebench("best", "in.csv", *options).stdout)
        self.assert_refused(
            "best", "in.csv", "--o=x", naming="--o could be --own-launch or --output"
        )

    def test_one_that_matches_nothing_lists_what_there_is(self):
        expected = {
            ("--types", "i8"): "8 rows of in.csv matches --types 'i8'; they have f32, f16",
            (
                "--types",
                "f16",
                "--ops",
                "sum",
            ): "leave of in.csv matches --ops 'sum'; they have max",
            ("--blocks", "64"): "they have auto, 256",
            ("--param", "WIDTH=1"): "they have no such setting",
            ("--param", "TILE"): "is not NAME=LIST",
            ("--above", "1 furlong"): "is not a size",
        }
        for options, message in expected.items():
            self.assert_refused("best", "in.csv", *options, naming=message)

    def test_a_list_of_cases_is_not_written_over(self):
        self.save("cases.csv", "op,type,shape,axes\nsum,f32,1000,0\n")
        self.assert_refused(
            "best", "in.csv", "--cases", "cases.csv", "-o", "cases.csv", naming="cases.csv"
        )


if __name__ == "__main__":
    main()
