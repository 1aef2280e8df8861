"""`run` and `verify` as a user's pytest file calls them. test_wheel.py runs it in its venv."""

import inspect
import linecache
import subprocess
import sys
import threading

import numpy
import pytest
import reducebench

BRIEF = {"suite": "quick", "rounds": 1, "modes": "hot", "budget": 0.002, "no_verify": True}


@reducebench.strategy(framework="numpy", types=["f32", "i64"])
def plain_sum(x, axes):
    return x.sum(axes)


def test_rows_have_the_types_of_their_columns(tmp_path):
    numbers = numpy.array([2**62, 1], "int64")
    keywords = {"input": numbers, "label": "-007", "output": tmp_path / "kept.csv"}
    rows = reducebench.run(plain_sum, strategies="plain-sum", **keywords, **BRIEF)
    (row,) = [row for row in rows if row["strategy"] == "plain-sum"]
    assert (row["status"], row["value"], row["n"], row["label"]) == ("ok", 2**62 + 1, 2, "-007")
    assert row["round_us"] == [row["time_us"]] and row["time_us"] > 0
    assert row["partial"] is False and row["index"] is None
    assert (tmp_path / "kept.csv").read_text().count("\n") == len(rows) + 1


def test_a_tuple_of_strides_is_one_layout():
    for order, strides in ((8, 1), {"8 1"}), (["F", (-5, 1)], {"1 4", "-5 1"}):
        rows = reducebench.run(plain_sum, shapes=(4, 5), axes=0, order=order, **BRIEF)
        assert {row["strides"] for row in rows} == strides


def test_bytes_need_the_name_of_their_type():
    ones = numpy.full(5, 0x3F80, "<u2").view("V2")
    rows = reducebench.run(input=ones, types="bf16", **BRIEF)
    assert {row["value"] for row in rows if row["status"] == "ok"} == {5}
    with pytest.raises(reducebench.UsageError, match="--types bf16"):
        reducebench.run(input=ones, **BRIEF)


@pytest.mark.parametrize(
    "shapes, axes, cases",
    [
        ((6, 5, 4), (0, 2), {("6x5x4", "0 2")}),
        ([(6, 5), "2^2x3"], [0, -1], {(s, a) for s in ("6x5", "4x3") for a in "01"}),
        ("6x5x4", [(0, 1), 2], {("6x5x4", "0 1"), ("6x5x4", "2")}),
    ],
)
def test_a_tuple_is_one_shape_and_a_list_several(shapes, axes, cases):
    rows = reducebench.run(plain_sum, strategies="plain-sum", shapes=shapes, axes=axes, **BRIEF)
    assert {(row["shape"], row["axes"]) for row in rows if row["status"] == "ok"} == cases


def test_types_may_be_dtypes():
    keywords = {"framework": "numpy", "strategies": "lambda", "sizes": 9}
    types = [numpy.float32, numpy.dtype("i8")]
    rows = reducebench.run(lambda x: x.sum(), types=types, **keywords, **BRIEF)
    assert {row["type"] for row in rows if row["status"] == "ok"} == {"f32", "i64"}


def test_settings_are_keywords(tmp_path):
    @reducebench.strategy(framework="numpy", params={"PARTS": [1]})
    def parts(x, PARTS):
        # The repeats give the search clear losers.
        return [x.reshape(PARTS, -1).sum(1).sum() for _ in range(PARTS**3)][-1]

    (tmp_path / "pad.h").write_text("enum { PAD = 100 };")
    (tmp_path / "mine.c").write_text("""
        #include <pad.h>
        #include <reducebench/strategy.h>
        static const char *plan(const rb_case *what, rb_plan *chosen) {
            chosen->scratch_bytes = PAD + TENS + UNITS + ON;
            return 0;
        }
        static const char *run(const rb_call *call) {
            double total = 0;
            for (int64_t i = 0; i < call->what->n; i++) total += ((const float *)call->input)[i];
            *(float *)call->output = total;
            return 0;
        }
        RB_STRATEGY = {RB_STRATEGY_HEADER, .name = "mine", .backend = RB_CPU, .plan = plan,
                       .types = RB_BIT(RB_F32), .ops = RB_BIT(RB_SUM), .run = run};
        """)
    rows = reducebench.run(
        parts,
        plugin=tmp_path / "mine.c",
        strategies="parts,mine",
        sizes=64,
        param={"PARTS": [1, 2, 4, 8]},
        define={"UNITS": [2, 4], "ON": True},
        include=[tmp_path, tmp_path],
        compile_flags=["-DTENS=20", "-O1"],
        link=["m", "dl"],
        search_for=60,
        **BRIEF,
    )
    mine = [(row["params"], row["scratch_bytes"]) for row in rows if row["strategy"] == "mine"]
    assert mine == [("ON=1 UNITS=2", 123), ("ON=1 UNITS=4", 125)]
    assert [row["params"] for row in rows[2:]] == [f"PARTS={n}" for n in (1, 2, 4, 8)]
    assert "dropped from the search" in rows[-1]["note"]


def test_a_closure_takes_its_values_along_and_a_wrong_answer_is_a_row():
    def off_by(error):
        return lambda x, axes: x.sum(axes) + error

    for error, status in (0, "ok"), (7, "wrong"):
        keywords = {"framework": "numpy", "strategies": "lambda", "input": numpy.arange(100)}
        rows = reducebench.run(off_by(error), **keywords, **BRIEF)
        assert [row["status"] for row in rows if row["strategy"] == "lambda"] == [status]


def test_a_notebooks_function_takes_its_source_along():
    cell = "def reads_itself(x, axes):\n    assert 'def' in source(reads_itself)\n"
    cell += "    return x.sum(axes)\n"
    linecache.cache["<cell 1>"] = (len(cell), None, cell.splitlines(True), "<cell 1>")
    scope = {"__name__": "__main__", "source": inspect.getsource}
    exec(compile(cell, "<cell 1>", "exec"), scope)
    reducebench.verify(scope["reads_itself"], framework="numpy", sizes=5, data="ones")


def test_the_build_follows_what_a_function_closes_over_and_imports(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def build(zero, helper):
        (tmp_path / "late_helper.py").write_text(helper)

        def mine(x, axes):
            import late_helper

            return x.sum(axes) + zero * late_helper.ONE

        rows = reducebench.run(mine, framework="numpy", strategies="mine", sizes=9, **BRIEF)
        return rows[0]["build"]

    first = build(0, "ONE = 1")
    assert build(0, "ONE = 1") == first
    assert first not in (build(False, "ONE = 1"), build(0, "ONE = +1"))


def test_an_unknown_keyword_is_refused():
    for call in reducebench.verify, reducebench.run:
        for keyword in {"shape": (4, 5)}, {"size": 9}, {"op": None}, {"quick": False}, {"help": 1}:
            with pytest.raises(TypeError, match=f"unexpected keyword argument '{min(keyword)}'"):
                call(lambda x, axes: x.sum(axes), framework="numpy", **keyword)


def test_a_script_needs_no_main_guard_and_keeps_its_neighbours(tmp_path):
    (tmp_path / "neighbour.py").write_text("def total(x, axes): return x.sum(axes)")
    (tmp_path / "script.py").write_text(
        "import reducebench, neighbour\n"
        "print('started')\n"
        "def mine(x, axes): return neighbour.total(x, axes)\n"
        "reducebench.verify(mine, framework='numpy', sizes=5, data='ones')\n"
    )
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"]) == b"started\n"


def test_verify_raises_with_the_shrunk_case_which_fails_again():
    def drops_the_tail(x, axes):
        return x[: x.size // 4 * 4].sum()

    keywords = {"framework": "numpy", "types": "i64", "sizes": [64, 1001], "data": "ones"}
    with pytest.raises(AssertionError, match=r"reducebench.verify\(drops_the_tail, ") as caught:
        reducebench.verify(drops_the_tail, **keywords)
    case = caught.value.cases[0]
    assert case["sizes"] == "1"
    with pytest.raises(reducebench.VerificationError):
        reducebench.verify(drops_the_tail, **case)


def test_keys_may_be_an_array_and_a_failure_keeps_it():
    def forgets_bin_2(x, keys, bins):
        return numpy.bincount(keys, x * (keys != 2), bins)

    case = {"framework": "numpy", "keys": numpy.array([0, 2, 1, 2]), "attr": {"bins": 5}}
    with pytest.raises(reducebench.VerificationError) as first:
        reducebench.verify(forgets_bin_2, **case)
    with pytest.raises(reducebench.VerificationError):
        reducebench.verify(forgets_bin_2, **first.value.cases[0])


def test_an_operation_travels_with_its_entrants():
    @reducebench.operation(framework="numpy", inputs={"x": "element"}, outputs={"y": "element"})
    def twice(x):
        return 2 * x

    case = {"framework": "numpy", "ops": twice, "shapes": (9, 9)}
    rows = reducebench.run(lambda x: x + x, **case, **BRIEF)
    assert {(row["op"], row["status"]) for row in rows} == {("twice", "ok"), ("twice", "limit")}
    with pytest.raises(reducebench.VerificationError) as first:
        reducebench.verify(lambda x: x * x, **case)
    with pytest.raises(reducebench.VerificationError):
        reducebench.verify(lambda x: x * x, **first.value.cases[0])


def test_bad_input_names_its_cause():
    lock = threading.Lock()
    for function, keywords, kind, cause in (
        (plain_sum, {"types": "f33"}, reducebench.UsageError, "'f33' is not one of"),
        (plain_sum, {"colour": "red"}, reducebench.UsageError, "keyword argument 'colour'"),
        (plain_sum, {"backend": "cuda"}, reducebench.MachineError, "no CUDA back end"),
        (lambda x, axes: x, {}, TypeError, "framework="),
        ("mine.py", {}, TypeError, "plugin="),
        (lambda x, axes: lock, {"framework": "numpy"}, TypeError, "can't send lambda.*lock"),
    ):
        for command in reducebench.run, reducebench.verify:
            with pytest.raises(kind, match=cause):
                command(function, **keywords)
