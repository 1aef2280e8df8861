"""`run` and `verify`: the commands of those names, for Python functions."""

from __future__ import annotations

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

from . import _handover, _options, _program, _rows
from ._dtypes import TYPES
from ._names import listed
from .entrant import Strategy, strategy
from .formula import Operation

_Framework = Literal["torch", "cupy", "numpy"]


class VerificationError(AssertionError):
    """A strategy was wrong, crashed or hung. The message is the command's report."""

    def __init__(self, report: str, cases: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(report)
        #: For each shrunk counter-example, the keywords with which `verify` tries only that.
        self.cases = list(cases)


def run(
    *functions: Callable[..., Any],
    framework: _Framework | None = None,
    output: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    **options: Any,
) -> list[dict[str, Any]]:
    """Checks and times the functions beside the built-in strategies, as `reducebench run` does.

    Each option of the command is a keyword: `shapes=[(8192, 8192)], axes=[0, 1], types="f32"`.
    A function without the `strategy` decorator needs `framework`. `output` keeps the CSV.

    Gives the CSV's rows, as `pandas.DataFrame` takes them. A wrong answer is a row's `status`.
    """
    with tempfile.TemporaryDirectory(prefix="reducebench-") as folder:
        results = Path(output or Path(folder, "results.csv")).absolute()
        if results.exists() and not results.is_file():
            raise _program.UsageError(f"output: {results} is not a regular file")
        before = results.exists() and results.stat()
        arguments = _arguments("run", functions, framework, options, Path(folder))
        _, text = _program.call(["run", *arguments, f"--output={results}"], echo=not quiet)
        # A plug-in that fails as it loads is a finding too, but comes before any row.
        if not results.exists() or (before and os.path.samestat(before, results.stat())):
            raise VerificationError(text)
        return _rows.read(results)


def verify(
    *functions: Callable[..., Any], framework: _Framework | None = None, **options: Any
) -> None:
    """Puts the functions through the battery of `reducebench verify`, with keywords as in `run`.

    Raises VerificationError, an AssertionError, with the smallest failing case of each.
    """
    __tracebackhide__ = True  # pytest then points at the test's own line
    with tempfile.TemporaryDirectory(prefix="reducebench-") as folder:
        arguments = _arguments("verify", functions, framework, options, Path(folder))
        failed, report = _program.call(["verify", *arguments], echo=False)
    if not failed:
        return
    cases = []

    # The command names files that are gone now.
    def as_python(command: re.Match[str]) -> str:
        case = {**({"framework": framework} if framework else {}), **_keywords(command[1], folder)}
        arrays = {name: options[name] for name in _arrays_among(options) if name in case}
        if any(isinstance(one, Operation) for one in listed(options.get("ops") or ())):
            arrays["ops"] = options["ops"]  # its name alone would mean nothing
        cases.append(case | arrays)
        keywords = [f"{name}={'...' if name in arrays else repr(case[name])}" for name in case]
        return f"reproduce: reducebench.verify({', '.join([*map(_name, functions), *keywords])})"

    report = re.sub(r"reproduce: reducebench verify (.*)", as_python, report)
    raise VerificationError(report.strip(), cases)


def _name(function: Callable[..., Any]) -> str:
    plain = function.function if isinstance(function, Strategy) else function
    return str(getattr(plain, "__name__", type(plain).__name__))


def _keywords(command: str, own_folder: str) -> dict[str, Any]:
    words = shlex.split(command)
    keywords: dict[str, Any] = {}
    for option, value in zip(words[::2], words[1::2]):
        keyword = option.removeprefix("--").replace("-", "_")
        if keyword not in _options.REPEATED:
            keywords[keyword] = value
        elif not value.startswith(own_folder):
            keywords.setdefault(keyword, []).append(value)
    return keywords


def _arrays_among(options: dict[str, Any]) -> list[str]:
    return [name for name in ("input", "keys") if hasattr(options.get(name), "__array__")]


def _arguments(
    command: str,
    functions: Sequence[Callable[..., Any]],
    framework: _Framework | None,
    options: dict[str, Any],
    folder: Path,
) -> list[str]:
    _options.refuse_unknown(command, options)
    for name in _arrays_among(options):
        import numpy

        array = numpy.asarray(options[name])
        options = {**options, name: folder / f"{name}.npy"}
        numpy.save(options[name], array)
        if name == "input" and array.dtype.kind == "V" and not array.dtype.names:
            options["types"] = _type_of_bytes(str(array.dtype), options.get("types"))
    arguments = _options.spell(options)
    strategies = [_as_strategy(function, framework, options) for function in functions]
    declared = [one for one in listed(options.get("ops") or ()) if isinstance(one, Operation)]
    if strategies or declared:
        arguments.append(f"--plugin={_handover.write_plugin([*declared, *strategies], folder)}")
    return arguments


def _type_of_bytes(dtype: str, asked: Any) -> Any:
    """A file doesn't say which of ml_dtypes' types it has, so the program can't check that."""
    if dtype.startswith("|V"):  # as `numpy.load` gives such a file back
        return asked
    if dtype not in TYPES:
        raise _program.UsageError(f"input: dtype '{dtype}' is not supported")
    if asked and _options.items("types", asked) not in ([dtype], [TYPES[dtype]]):
        raise _program.UsageError(f"input holds {TYPES[dtype]}, not {asked}")
    return TYPES[dtype]


def _as_strategy(
    function: Callable[..., Any], framework: _Framework | None, options: dict[str, Any]
) -> Strategy:
    """A plain function takes the types and operators that are asked for."""
    if isinstance(function, Strategy):
        return function
    if not callable(function):
        raise TypeError(
            f"{function!r} is not a function: give a file as plugin=, and a name as strategies="
        )
    if framework is None:
        raise TypeError(
            f"{_name(function)} needs @reducebench.strategy, or a keyword such as framework='torch'"
        )
    claims: dict[str, Any] = {
        keyword: _options.items(keyword, options[keyword])
        for keyword in ("ops", "types")
        if options.get(keyword)
    }
    if options.get("input") or options.get("cases"):  # the file has the types
        claims.setdefault("types", "all")
    return strategy(framework=framework, **claims)(function)
