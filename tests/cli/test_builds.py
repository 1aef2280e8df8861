"""Whatever can change a plug-in's binary compiles it again, and shows in `build`."""

import os
import shutil
import subprocess
import sys
import textwrap

from harness import ROOT, ProgramTest, main

TEMPLATE = (ROOT / "strategies/template/cpu.c").read_text()
CC = shutil.which(os.environ.get("CC", "cc"))
NAMED = f"""#include "name.h"
{TEMPLATE.replace('"my-cpu-sum"', "NAME")}"""


PADDED = "unsigned pad(void);\n" + TEMPLATE.replace("bytes = 0", "bytes = pad()")


class BuildTest(ProgramTest):
    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def script(self, name, line):
        path = self.write(name, f"#!/bin/sh\n{line}\n")
        path.chmod(0o755)
        return path

    def row(self, plugin, *options, **env):
        few = ["--strategies=my-*", "--sizes=10", "--no-verify"]
        (row,) = self.sweep("--plugin", plugin, *few, *options, env=env)
        return row

    def listing(self, plugin, **env):
        said = self.reducebench("list", "--plugin", plugin, env=env)
        return said.stderr + said.stdout


class Builds(BuildTest):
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


class Libraries(BuildTest):
    def make_pad(self, value):
        source = self.write("lib/pad.c", f"unsigned pad(void) {{ return {value}; }}\n")
        subprocess.run([CC, "-c", "-fPIC", source], cwd=source.parent, check=True)

    def shell(self, command):
        subprocess.run(command, shell=True, cwd=self.folder, check=True)

    def test_a_changed_library_counts_however_the_linker_finds_it(self):
        self.write("mine.c", PADDED)
        self.write("flags.txt", "-Llib -lpad")
        self.write("pad.ld", "INPUT(lib/pad.o)")
        for options, env in [
            (["--compile-flags=-Llib", "--link=pad"], {}),
            (["--link=pad"], {"LIBRARY_PATH": str(self.folder / "lib")}),
            (["--link=-Wl,-Llib,-lpad"], {}),
            (["--link=-Wl,lib/libpad.a"], {}),
            (["--link=-Wl,@flags.txt"], {}),
            (["--link=-Wl,pad.ld"], {}),
            (["--link=lib/libthin.a"], {}),
        ]:
            with self.subTest(options):
                rows = []
                for value in 1, 2:
                    self.make_pad(value)
                    self.shell("rm -f lib/*.a; ar rcs lib/libpad.a lib/pad.o")
                    self.shell("ar rcsT lib/libthin.a lib/pad.o")
                    rows.append(self.row("mine.c", *options, **env))
                self.assertEqual([row["scratch_bytes"] for row in rows], ["1", "2"])
                self.assertNotEqual(rows[0]["build"], rows[1]["build"])
                again = self.reducebench("list", "--plugin=mine.c", *options, env=env)
                self.assertNotIn("compiling", again.stderr)

    def test_a_library_that_newly_shadows_another_is_used(self):
        self.write("mine.c", PADDED)
        for value, folder in enumerate(["far", "near"]):
            self.make_pad(value)
            self.shell(f"mkdir {folder} && ar rcs {folder}/libpad.a lib/pad.o")
            row = self.row("mine.c", "--compile-flags=-Lnear -Lfar", "--link=pad")
            self.assertEqual(row["scratch_bytes"], str(value))

    def test_the_headers_of_a_second_source_count(self):
        self.write("mine.c", PADDED)
        self.write("pad.c", '#include "pad.h"\nunsigned pad(void) { return PAD; }\n')
        for value in "1", "2":
            self.write("pad.h", f"#define PAD {value}\n")
            self.assertEqual(self.row("mine.c", "--compile-flags=pad.c")["scratch_bytes"], value)

    def test_what_a_shared_library_loads_counts(self):
        self.write("mine.c", PADDED)
        builds = []
        for value in 1, 2, 1:
            self.make_pad(value)
            self.shell(f"{CC} -shared lib/pad.o -o lib/libpad.so")
            if not builds:
                self.shell(f"{CC} -shared -fPIC -I{ROOT}/bench/include mine.c -Llib -lpad -o m.so")
            builds.append(self.row("m.so", LD_LIBRARY_PATH="lib")["build"])
        self.assertEqual([build == builds[0] for build in builds], [True, False, True])


class PythonModules(BuildTest):
    def plugin(self, top="", body="pass"):
        text = f"""
            import os, pathlib, importlib, reducebench
            {top}
            @reducebench.strategy(name="my-sum", framework="numpy")
            def mine(x, axes):
                {body}
                return x.sum(axes)
            """
        return self.write("mine.py", textwrap.dedent(text))

    def build(self, **env):
        return self.row("mine.py", "--python", sys.executable, **env)["build"]

    def test_each_file_that_it_uses_counts(self):
        self.write("pack/__init__.py", "")
        self.write("pack/outer.py", "def later():\n    from . import inner\n")
        self.plugin(
            'import first; pathlib.Path("settings.json").read_text()',
            'import pack.outer, second; source = "kernel.cu"',
        )
        used = ["first.py", "second.py", "pack/inner.py", "settings.json", "kernel.cu"]
        for name in used:
            self.write(name, "1")
        builds = [self.build()]
        self.write("unused.py", "1")
        self.assertEqual(self.build(), builds[0])
        for name in used:
            self.write(name, "2")
            builds.append(self.build())
        self.assertEqual(len(set(builds)), 1 + len(used))

    def test_a_package_that_is_installed_again_counts(self):
        self.plugin(body="import theirs")
        self.write("site-packages/theirs/__init__.py", "")
        self.write("site-packages/theirs-1.dist-info/METADATA", "Name: theirs\nVersion: 1\n")
        builds = set()
        for digest in "ab":
            self.write("site-packages/theirs-1.dist-info/RECORD", f"theirs/k.so,sha256={digest},1")
            builds.add(self.build(PYTHONPATH=str(self.folder / "site-packages")))
        self.assertEqual(len(builds), 2)

    def test_stale_bytecode_is_not_run(self):
        self.plugin("import helper", "x = x * helper.SCALE")
        helper = self.write("helper.py", "SCALE = 1\n")
        subprocess.run([sys.executable, "-m", "compileall", "-q", helper], check=True)
        before = helper.stat()
        helper.write_text("SCALE = 2\n")
        os.utime(helper, ns=(before.st_atime_ns, before.st_mtime_ns))
        options = ["--plugin=mine.py", "--python", sys.executable, "--strategies=my-*"]
        (row,) = self.sweep(*options, "--sizes=10", "--no-verify", status=1)
        self.assertEqual(row["status"], "wrong")

    def test_a_module_that_is_edited_in_mid_run_stops_it(self):
        edit = 'pathlib.Path("helper.py").write_text("2")'
        for top, body, rounds in ("import helper", edit, 2), ("", f"{edit}; import helper", 1):
            self.write("helper.py", "1")
            run = ["run", "--backend=cpu", "--sizes=10", "--budget=0.005", f"--rounds={rounds}"]
            run += ["--plugin", self.plugin(top, body), "--python", sys.executable, "--no-verify"]
            said = self.reducebench(*run, "--strategies=my-*", status=2).stderr
            self.assertIn("helper.py has changed or gone since the run began", said)


if __name__ == "__main__":
    main()
