"""Checks and times reductions that are written in Python, and lends its own to the frameworks."""

from . import ops
from ._commands import VerificationError, run, verify
from ._program import MachineError, UsageError
from .entrant import Case, Decline, Strategy, strategy
from .formula import Operation, operation

__all__ = [
    "Case",
    "Decline",
    "MachineError",
    "Operation",
    "Strategy",
    "UsageError",
    "VerificationError",
    "operation",
    "ops",
    "run",
    "strategy",
    "verify",
]
