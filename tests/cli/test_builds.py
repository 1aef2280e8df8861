"""Whatever can change a plug-in's binary compiles it again, and shows in `build`."""

import os
import shutil
import subprocess

from harness import ROOT, ProgramTest, main

TEMPLATE = (ROOT / "strategies/template/cpu.c").read_text()
CC = shutil.which(os.environ.get("CC", "cc"))
NAMED = f"""#include "name.h"
{TEMPLATE.replace('"my-cpu-sum"', "NAME")}"""


class Builds(ProgramTest):
    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def script(self, name, line):
        path = self.write(name, f"#!/bin/sh\n{line}\n")
        path.chmod(0o755)
        return path

    def row(self, plugin, **env):
        (row,) = self.sweep("--plugin", plugin, "--strategies=my-*", "--sizes=10", env=env)
        return row

    def listing(self, plugin, **env):
        said = self.reducebench("list", "--plugin", plugin, env=env)
        return said.stderr + said.stdout

    def test_the_build_follows_the_source_and_not_its_folder(self):
        here = self.row(self.write("here/mine.c", TEMPLATE))
        there = self.row(self.write("there/mine.c", TEMPLATE), XDG_CACHE_HOME=str(self.folder))
        edited = self.row(self.write("here/mine.c", TEMPLATE.replace("i++", "++i")))
        self.assertRegex(here["build"], "^[a-z][0-9a-f]{16}$")
        self.assertEqual(here["build"], there["build"])
        self.assertNotEqual(here["build"], edited["build"])
        self.assertIn(" -O3 -std=gnu11 ", here["compile_flags"])

    def test_a_library_is_known_by_its_bytes(self):
        source = self.write("mine.c", TEMPLATE)
        for name, level in (("a.so", "-O1"), ("c.so", "-O2")):
            flags = [level, "-shared", "-fPIC", "-I", ROOT / "bench/include"]
            subprocess.run([CC, *flags, source, "-o", self.folder / name], check=True)
        shutil.copy(self.folder / "a.so", self.folder / "b.so")
        a, b, c = (self.row(name)["build"] for name in ("a.so", "b.so", "c.so"))
        self.assertEqual(a, b)
        self.assertNotEqual(a, c)

    def test_only_rows_with_a_users_code_have_a_build(self):
        even = ["--plugin", ROOT / "strategies/operators/count_even.c", "--ops=sum,count-even"]
        plain, with_operator = self.sweep(*even, "--strategies=cpu-serial", "--sizes=10")
        self.assertEqual((plain["build"], plain["compile_flags"]), ("", ""))
        self.assertTrue(with_operator["build"] and with_operator["compile_flags"])

    def test_the_compiler_behind_a_name_counts(self):
        source = self.write("mine.c", TEMPLATE)
        self.script("bin/my-cc", 'exec inner-cc $MORE "$@"')
        env = {"CC": "my-cc", "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"}
        self.script("bin/inner-cc", f'exec {CC} "$@"')
        builds = [self.row(source, **env)["build"]]
        self.assertNotIn("compiling", self.listing(source, **env))
        builds.append(self.row(source, **env, MORE="-ffast-math")["build"])
        self.script("bin/inner-cc", f'exec {CC} "$@" -O0')
        builds.append(self.row(source, **env)["build"])
        self.script("bin/my-cc", 'exec inner-cc "$@" # another version')
        self.assertIn("compiling", self.listing(source, **env))
        builds.append(self.row(source, **env)["build"])
        self.assertEqual(len(set(builds)), 4)

    def test_a_variable_compiles_again_and_is_recorded(self):
        source = self.write("mine.c", TEMPLATE)
        self.listing(source)
        for name in ("CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "LD_RUN_PATH"):
            env = {name: str(self.folder)}
            self.assertIn("compiling", self.listing(source, **env), name)
            self.assertIn(f"{name}={self.folder}", self.row(source, **env)["compile_flags"])

    def test_a_header_that_newly_shadows_another_is_used(self):
        source = self.write("mine.c", NAMED)
        env = {"CPATH": f"{self.folder / 'near'}:{self.folder / 'far'}"}
        for header, name in (("far/name.h", "far"), ("near/name.h", "near"), ("name.h", "beside")):
            self.write(header, f'#define NAME "{name}"\n')
            self.assertIn(f"  {name} ", self.listing(source, **env))

    def test_a_header_is_never_written_over(self):
        header = self.write("name.h", '#define NAME "my-sum"\n')
        run = ["run", "--backend=cpu", "--sizes=10", "--plugin", self.write("mine.c", NAMED)]
        self.assertIn("name.h", self.reducebench(*run, "-o", header, status=2).stderr)
        self.assertEqual(header.read_text(), '#define NAME "my-sum"\n')

    def test_what_nvcc_is_told_counts(self):
        """Its listing and its headers come from a stand-in, so this needs no CUDA Toolkit."""
        nvcc = self.script(
            "nvcc",
            f"""case "$*" in *--dryrun*) echo '#$ "{self.folder}/host c++" -c' >&2; exit; esac
            for word; do shift; case $word in -std=*|-Xcompiler*|-arch*) ;; *) set -- "$@" "$word"
            esac; done; exec {CC} -fPIC $NVCC_APPEND_FLAGS -x c "$@" """,
        )
        self.write("host c++", "first version")
        self.write("name.h", '#ifndef NAME\n#define NAME "plain"\n#endif\n')
        source = self.write("mine.cu", NAMED)
        env = {"CUDACXX": str(nvcc)}
        self.assertIn("  plain ", self.listing(source, **env))
        self.assertNotIn("compiling", self.listing(source, **env))
        self.assertIn("  told ", self.listing(source, **env, NVCC_APPEND_FLAGS='-DNAME="told"'))
        for name in ("NVCC_PREPEND_FLAGS", "NVCC_CCBIN"):
            self.assertIn("compiling", self.listing(source, **env, **{name: "other"}))
        self.write("host c++", "second version")
        self.assertIn("compiling", self.listing(source, **env))


if __name__ == "__main__":
    main()
