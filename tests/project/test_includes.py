"""Includes run one way, as docs/architecture.md says."""

import graphlib
import re
import unittest
from collections import Counter

from harness import ROOT, main

BENCH = ROOT / "bench"
LIBRARY = ROOT / "lib"
LIBRARY_LAYERS = ["operators", "thread", "warp", "block", "device"]
PUBLIC = [BENCH / "include", LIBRARY, ROOT / "strategies/include"]
SOURCES = {".c", ".h", ".cu", ".cuh"}
CUDA_HEADER = re.compile(r"cuda|cub/|cublas|thrust/|nvtx|cooperative_groups|.*\.cuh$")


def sources(folder):
    return [path for path in sorted(folder.rglob("*")) if path.suffix in SOURCES]


def includes(path, opening='["<]'):
    return re.findall(rf'^\s*#\s*include {opening}([^">]+)', path.read_text(), re.MULTILINE)


def documented_layers():
    """Each folder of the page's table, with the folders that it may include."""
    text = (ROOT / "docs/architecture.md").read_text()
    rows = re.findall(r"^\| `bench/([a-z/]+)` \|.*\|(.*)\|$", text, re.MULTILINE)
    return {folder: set(re.findall("`([a-z/]+)`", below)) for folder, below in rows}


class Includes(unittest.TestCase):
    def test_folders_include_only_those_below_them(self):
        layers = documented_layers()
        reach = {}
        for folder in graphlib.TopologicalSorter(layers).static_order():
            reach[folder] = {folder}.union(*(reach[below] for below in layers[folder]))

        def layer(path):
            folders = [str(parent) for parent in path.relative_to(BENCH).parents]
            return next((folder for folder in folders if folder in layers), None)

        for path in sources(BENCH):
            self.assertIsNotNone(layer(path), f"docs/architecture.md lacks the folder of {path}")
            for name in includes(path, '"'):
                with self.subTest(file=path, includes=name):
                    self.assertTrue((BENCH / name).is_file(), "name it from bench/")
                    self.assertIn(layer(BENCH / name), reach[layer(path)])

    def test_strategies_see_only_the_public_headers(self):
        for path in sources(ROOT / "strategies"):
            for name in includes(path):
                self.assertFalse((BENCH / name).exists() or ".." in name, f"{path}: {name}")

    def test_the_library_includes_only_its_own_layers_from_below(self):
        def layer(path):
            folder = "".join(path.relative_to(LIBRARY / "reducebench").parent.parts[:1])
            return LIBRARY_LAYERS.index(folder) if folder else len(LIBRARY_LAYERS)

        headers = sources(LIBRARY / "reducebench")
        self.assertEqual(set(map(layer, headers)), set(range(len(LIBRARY_LAYERS) + 1)))
        for path in headers:
            self.assertEqual(includes(path, '"'), [], path)
            for name in includes(path):
                with self.subTest(file=path, includes=name):
                    self.assertFalse((BENCH / name).exists() or ".." in name)
                    if name.startswith("reducebench/"):
                        self.assertTrue((LIBRARY / name).is_file(), "it is not in lib/")
                        self.assertLessEqual(layer(LIBRARY / name), layer(path))

    def test_the_c_interface_includes_nothing_of_the_driver(self):
        for path in sources(LIBRARY / "capi"):
            for name in includes(path, '"'):
                self.assertTrue((path.parent / name).is_file(), f"{path}: {name}")
            for name in includes(path, "<"):
                if name.startswith("reducebench/"):
                    self.assertTrue((LIBRARY / name).is_file(), f"{path}: {name}")

    def test_no_header_includes_itself_by_way_of_others(self):
        graph = {
            str(path.relative_to(folder)): includes(path)
            for folder in (BENCH, *PUBLIC)
            for path in sources(folder)
        }
        order = list(graphlib.TopologicalSorter(graph).static_order())
        self.assertLess(order.index("reducebench/strategy.h"), order.index("cli/run.c"))

    def test_no_module_includes_itself_by_way_of_others(self):
        graph = {}
        for path in sources(BENCH):
            module = path.relative_to(BENCH).with_suffix("")
            used = {name.rpartition(".")[0] for name in includes(path, '"')}
            graph.setdefault(str(module), set()).update(used - {str(module)})
        order = list(graphlib.TopologicalSorter(graph).static_order())
        self.assertLess(order.index("table/read/table"), order.index("cli/analysis/best"))

    def test_the_checks_name_no_operation(self):
        table = (BENCH / "include/reducebench/types.h").read_text().split("RB_OP_TABLE")[1]
        constants = re.findall(r"X\(_, (RB_\w+),", table)
        self.assertIn("RB_LOGSUMEXP", constants)
        named = rf"\b({'|'.join(constants)}|RB_USER_OP|RB_KIND_\w+|rb_op_\w+_of)\b|ops/"
        for folder in "check", "measure", "reference":
            for path in sources(BENCH / folder):
                code = re.sub(r"/\*.*?\*/|RB_COUNT\(", "", path.read_text(), flags=re.DOTALL)
                self.assertIsNone(re.search(named, code), path)

    def test_no_name_stands_for_two_structs(self):
        text = "".join(path.read_text() for path in sources(BENCH))
        names = Counter(re.findall(r"struct (rb_\w+) \{", text))
        self.assertEqual(names["rb_case"], 1)
        self.assertEqual([name for name, count in names.items() if count > 1], [])

    def test_only_cuda_code_includes_cuda_headers(self):
        for path in sources(BENCH) + sources(ROOT / "strategies"):
            if path.suffix in (".c", ".h") and path.parent != BENCH / "device/cuda":
                self.assertEqual(list(filter(CUDA_HEADER.match, includes(path))), [], path)


if __name__ == "__main__":
    main()
