"""The Python package's structs and constants are those of the C headers."""

import ctypes
import runpy
import subprocess

from harness import ROOT, ProgramTest, main

ABI = runpy.run_path(str(ROOT / "python/reducebench/_worker/abi.py"))
DTYPES = runpy.run_path(str(ROOT / "python/reducebench/_dtypes.py"))["DTYPES"]


def constant(name):
    return name.upper().replace("-", "_")


def claims():
    for name, value in ABI.items():
        if isinstance(value, int):
            yield f"RB_{'ABI_VERSION' if name == 'VERSION' else name} == {value}"
        elif isinstance(value, type) and ctypes.Structure in value.__bases__:
            struct = f"rb_{name.lower()}"
            yield f"sizeof({struct}) == {ctypes.sizeof(value)}"
            for field, kind in value._fields_:
                yield f"offsetof({struct}, {field}) == {getattr(value, field).offset}"
                yield f"sizeof((({struct} *)0)->{field}) == {ctypes.sizeof(kind)}"
    for number, name in enumerate(ABI["SHAPES"]):
        yield f"RB_{constant(name)} == {number}"
    for bit, name in enumerate(ABI["HOLDS"]):
        yield f"RB_HOLDS_{constant(name)} == 1 << {bit}"
    yield f"RB_EVERY_TYPE == ({' | '.join(f'RB_BIT(RB_{constant(name)})' for name in DTYPES)})"


class Abi(ProgramTest):
    def test_the_compiler_agrees(self):
        lines = [f'_Static_assert({claim}, "{claim}");' for claim in claims()]
        self.assertGreater(len(lines), 100)
        source = "\n".join(["#include <reducebench/strategy.h>", *lines])
        command = ["cc", "-fsyntax-only", "-I", ROOT / "bench/include", "-xc", "-"]
        result = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 0, result.stderr)


if __name__ == "__main__":
    main()
