"""Spells keyword arguments as the command's options. The program checks their values."""

from __future__ import annotations

import difflib
import functools
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from . import _program
from ._names import spelled

# What joins the numbers of a tuple that is one item: (8192, 8192), the axes (0, 2, 3), or strides.
_JOINTS = {"shapes": "x", "axes": "+", "order": "x"}
REPEATED = ("plugin", "param", "attr", "define", "include", "compile_flags", "link", "cccl")


class UnknownKeyword(_program.UsageError, TypeError):
    """Bad usage, as the command has it, and what Python raises for any other function."""


@functools.cache
def _keywords_of(command: str) -> list[str]:
    _, usage = _program.call([command, "--help"], echo=False)
    names = re.findall(r"^ +(?:-\w, )?--([\w-]+)", usage, re.MULTILINE)
    return [name.replace("-", "_") for name in names if name != "help"]


def refuse_unknown(command: str, keywords: Iterable[str]) -> None:
    """The program would take the start of any option's name for that option."""
    known = _keywords_of(command)
    for keyword in keywords:
        if keyword.replace("-", "_") not in known:
            near = difflib.get_close_matches(keyword, known, n=1)
            hint = f". Did you mean '{near[0]}'?" if near else ""
            raise UnknownKeyword(
                f"{command}() got an unexpected keyword argument '{keyword}'{hint}"
            )


def spell(options: Mapping[str, Any]) -> list[str]:
    words = []
    for keyword, value in options.items():
        option = "--" + keyword.replace("_", "-")
        if value is None or value is False:
            continue
        if value is True:
            words.append(option)
        elif isinstance(value, Mapping):
            words += [f"{option}={name}={_list(keyword, each)}" for name, each in value.items()]
        elif keyword in REPEATED and _is_list(value):
            words += [f"{option}={_item(keyword, item)}" for item in value]
        else:
            words.append(f"{option}={_list(keyword, value)}")
    return words


def items(keyword: str, value: Any) -> list[str]:
    return [item.strip() for item in _list(keyword, value).split(",")]


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def _list(keyword: str, value: Any) -> str:
    if not _is_list(value):
        return _item(keyword, value)
    listed = list(value)
    is_one_item = isinstance(value, tuple) and all(hasattr(item, "__index__") for item in listed)
    if keyword in _JOINTS and is_one_item:
        listed = [value]
    return ",".join(_item(keyword, item) for item in listed)


def _item(keyword: str, item: Any) -> str:
    if keyword in _JOINTS and _is_list(item):
        return _JOINTS[keyword].join(map(str, item))
    if isinstance(item, bool):  # to the preprocessor, True is 0
        return str(int(item))
    return os.fsdecode(item) if isinstance(item, (bytes, os.PathLike)) else spelled(item)
