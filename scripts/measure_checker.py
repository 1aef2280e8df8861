#!/usr/bin/env python3
"""Puts a seeded family of wrong kernels and right ones through `verify`, and counts its mistakes.

Exits with 1 if a right kernel is accused, or if under 99% of the wrong ones are caught.
$REDUCEBENCH names the program, if it is not build/reducebench.
"""

import argparse
import csv
import os
import re
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ROOT / "tests/checker"
PROGRAM = os.environ.get("REDUCEBENCH", str(ROOT / "build/reducebench"))
GOAL = 0.99
SUBJECTS = """f32:sum f32:cumsum f32:max f32:argmax f32:mean f32:meanvar f32:norm f32:logsumexp
f32:dot f32:absmax f32:count f32:all f64:sum f64:argmin bf16:sum bf16:meanvar f16:sumsq f16:min
i8:asum i8:argmax u8:sum i32:cumsum i32:argmin u32:max i64:sum i64:argmax bool:any""".split()
NORM_SUBJECTS = """bf16:softmax f32:softmax f16:log-softmax bf16:softmax-backward
f32:log-softmax-backward bf16:cross-entropy f32:cross-entropy-backward bf16:cross-entropy-fused
bf16:rmsnorm f32:rmsnorm bf16:rmsnorm-backward bf16:layernorm f32:layernorm f64:layernorm
bf16:layernorm-backward f32:layernorm-backward bf16:groupnorm f16:groupnorm-backward f32:batchnorm
bf16:batchnorm-backward""".split()
DRAWN = ["member", "fault", "path", "order", "witness"]
GIANT_PATH = "from-2^31"
# Filling the largest inputs takes most of verify's time, and only that path's members take them.
MEMORY_FOR_OTHER_PATHS = 3 << 30

Member = dict[str, str]


def sources(op: str) -> Path:
    return SOURCES / "norms" if re.search("softmax|entropy|.norm", op) else SOURCES


def macros(element: str, op: str) -> list[str]:
    if sources(op) != SOURCES:
        return [f"TYPE=RB_{element.upper()}", f'OPERATION="{op}"']
    plain = op.removeprefix("cum")
    return [f"TYPE=RB_{element.upper()}", f"OP=RB_{plain.upper()}", f"SCANS={int(op != plain)}"]


def draw(element: str, op: str, seed: int) -> list[Member]:
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/members"
        flags = [f"-D{macro}" for macro in macros(element, op)]
        flags += ["-O2", f"-I{ROOT}/bench", f"-I{ROOT}/bench/include", "-o", program]
        subprocess.run(
            [os.environ.get("CC", "cc"), *flags, sources(op) / "members.c", "-lm"], check=True
        )
        lines = subprocess.check_output([program, str(seed)], text=True).splitlines()
    return [
        {"type": element, "op": op, **drawn, "failed_in": ""}
        for drawn in csv.DictReader(lines, DRAWN)
    ]


def limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_FOR_OTHER_PATHS, MEMORY_FOR_OTHER_PATHS))


def verify(members: list[Member], suite: str) -> None:
    """Notes the suite in each member that fails it. They have one type and operator."""
    element, op = members[0]["type"], members[0]["op"]
    command = [PROGRAM, "verify", "--backend=cpu", f"--suite={suite}", "--timeout=600"]
    command += [f"--types={element}", f"--ops={op}", f"--include={ROOT}/bench"]
    command += [f"--plugin={sources(op)}/family.c", *(f"--define={m}" for m in macros(element, op))]
    command += ["--param=MEMBER=" + ",".join(member["member"] for member in members)]
    takes_giants = any(member["path"] == GIANT_PATH for member in members)
    result = subprocess.run(
        command,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=None if takes_giants or suite == "quick" else limit_memory,
    )
    words = {
        number: word
        for word, number in re.findall(r"^(\w+) +family .*MEMBER=(\d+)\b", result.stdout, re.M)
    }
    # A crash or a hang would be this family's own fault, and no credit to the checker.
    if len(words) != len(members) or re.search("^(crashed|timeout):", result.stdout, re.M):
        sys.exit(f"{' '.join(command)}\n{result.stdout}{result.stderr}")
    for member in members:
        member["failed_in"] = suite if words[member["member"]] == "FAILED" else ""


def is_mistake(member: Member) -> bool:
    return (member["fault"] == "none") == bool(member["failed_in"])


def examine(subject: str, seed: int, quick: bool) -> list[Member]:
    """All get the quick suite. Any that it misses get the default one, with a right kernel."""
    element, op = subject.split(":")
    members = draw(element, op, seed)
    verify(members, "quick")
    passed = [member for member in members if not member["failed_in"]]
    right = [member for member in passed if member["fault"] == "none"]
    missed = [member for member in passed if member["fault"] != "none"]
    if missed and not quick:
        verify(missed + right[-1:], "default")
    for member in filter(is_mistake, members):
        print("accused:" if member["failed_in"] else "missed:", *member.values(), flush=True)
    print(f"{subject}: {len(members)} kernels done", file=sys.stderr)
    return members


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", metavar="TYPE:OP")
    parser.add_argument("--norms", action="store_true", help="take the subjects of that family")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quick", action="store_true", help="try only the quick suite")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("-o", "--output", type=Path, help="a CSV with a row for each kernel")
    given = parser.parse_args()

    subjects = given.subjects or (NORM_SUBJECTS if given.norms else SUBJECTS)
    with ProcessPoolExecutor(given.jobs) as pool:
        family = list(
            chain(*pool.map(partial(examine, seed=given.seed, quick=given.quick), subjects))
        )

    if given.output:
        given.output.parent.mkdir(parents=True, exist_ok=True)
        with given.output.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(family[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(family)
    wrong = [member["failed_in"] for member in family if member["fault"] != "none"]
    caught = len(wrong) - wrong.count("")
    accused = sum(is_mistake(member) for member in family if member["fault"] == "none")
    print(
        f"caught {caught} of {len(wrong)} wrong kernels ({caught / len(wrong):.1%}),",
        f"{wrong.count('quick')} in the quick suite;",
        f"accused {accused} of {len(family) - len(wrong)} right ones",
    )
    return int(accused > 0 or caught < GOAL * len(wrong))


if __name__ == "__main__":
    sys.exit(main())
