"""Results files with known contents, for the tests of the analysis commands."""

import csv
import io
import json
import statistics

from harness import ProgramTest


def row(strategy="cub", time=10.0, spread=(0, 1, -1, 2, -2), **cells):
    """`spread` has each round's distance from `time`, in tenths of a percent."""
    rounds = [float(f"{time * (1 + step / 1000):.6g}") for step in spread]
    timed = cells.get("status", "ok") in ("ok", "inaccurate", "limit")
    return {
        "schema": 1,
        "device": "Card A",
        "backend": "cuda",
        "strategy": strategy,
        "type": "f32",
        "op": "sum",
        "data": "uniform",
        "n": 1048576,
        "segment": "",
        "offset": 0,
        "block": "auto",
        "mode": "steady",
        "status": "ok",
        "note": "",
        "time_us": statistics.median(rounds) if timed else "",
        "round_us": " ".join(map(str, rounds)) if timed else "",
        "repeatable": "yes",
        **cells,
    }


def as_csv(rows, **dialect):
    text = io.StringIO()
    names = list(dict.fromkeys(name for each in rows or [row()] for name in each))
    writer = csv.DictWriter(text, names, **{"lineterminator": "\n", **dialect})
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


class AnalysisTest(ProgramTest):
    def save(self, name, rows):
        text = rows if isinstance(rows, str) else as_csv(rows)
        (self.folder / name).write_bytes(text.encode())
        return name

    def pair(self, base, new):
        return self.save("base.csv", base), self.save("new.csv", new)

    def json_from(self, *arguments, status=0):
        return json.loads(self.reducebench(*arguments, status=status).stdout)

    def compare(self, base, new, *options, status=0):
        files = self.pair(base, new)
        return self.json_from("compare", *files, "--format", "json", *options, status=status)
