"""The manual, the man page and the completion agree with the program."""

import os
import re
import shlex
import shutil
import sys

from harness import PROGRAM, ROOT, main
from shell import BRIEF, BUILD, ShellTest, needs, needs_analysis

PAGES = [*ROOT.glob("README.md"), *ROOT.glob("CHANGELOG.md"), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def links(page):
    """Each link within the repository, as a file and an anchor. Either may be empty."""
    return re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text())


def anchors(page):
    """Those that GitHub makes of the page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@needs_analysis
class DocsTest(ShellTest):
    def options(self):
        """Each command, with its long options."""
        commands = re.findall(r"^  ([a-z]+) ", self.reducebench("--help").stdout, re.MULTILINE)
        self.assertIn("run", commands)
        helps = {command: self.reducebench(command, "--help").stdout for command in commands}
        pattern = re.compile(r"^ +(?:-., )?(--[a-z-]+)", re.MULTILINE)
        return {command: pattern.findall(text) for command, text in helps.items()}


class Manual(DocsTest):
    @needs("gnuplot", "parallel")
    def test_the_sh_blocks_of_each_page_run_in_order(self):
        # The pages' python3 must be this one, which has NumPy.
        python = self.folder / "python3"
        python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
        python.chmod(0o755)
        path = f"{PROGRAM.parent}:{python.parent}:{os.environ['PATH']}"
        env = {"PATH": path, "CUDA_VISIBLE_DEVICES": ""}
        scripts = {page: "".join(blocks(page, "sh")) for page in PAGES if blocks(page, "sh")}
        self.assertTrue(scripts)
        for page, script in scripts.items():
            with self.subTest(page.name):
                # A page may name the files of a checkout.
                self.setUp()
                for folder in "scripts", "strategies", "results":
                    if f"{folder}/" in script and (ROOT / folder).exists():
                        shutil.copytree(ROOT / folder, self.folder / folder)
                self.call("bash", "-exc", script, env=env)

    def test_commands_that_need_a_gpu_use_options_that_exist(self):
        options = self.options()
        for page in PAGES:
            text = "".join(blocks(page, "console")).replace("\\\n", " ")
            for command, rest in re.findall(r"\breducebench ([a-z]+)( [^|#\n]*)", text):
                if command in options:
                    unknown = set(re.findall(r" (--[a-z-]+)", rest)) - set(options[command])
                    self.assertFalse(unknown, f"{page.name}: {command}{rest}")

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for name, anchor in links(page):
                with self.subTest(page=page.name, link=name, anchor=anchor):
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        text = (ROOT / "README.md").read_text()
        listed = re.findall(r"^\| \[.*?\]\((docs/.*?)\)", text, re.MULTILINE)
        self.assertCountEqual([ROOT / name for name in listed], ROOT.glob("docs/*.md"))

    def test_the_code_names_pages_that_exist(self):
        folders = [ROOT / name for name in ("bench", "lib", "python", "scripts", "strategies")]
        named = self.call("grep", "-rIoh", r"docs/[a-z-]*\.md", *folders).split()
        self.assertEqual({name for name in named if ROOT / name not in PAGES}, set())

    def test_the_reference_pages_are_current(self):
        shutil.copytree(ROOT / "docs", self.folder / "docs")
        self.call(ROOT / "scripts/reference", "docs")
        for name in "docs/commands.md", "docs/columns.md", "docs/types.md":
            fresh = (self.folder / name).read_text()
            self.assertEqual((ROOT / name).read_text(), fresh, "run scripts/reference")

    def test_the_tables_are_those_of_the_results(self):
        for name in "docs", "results":
            shutil.copytree(ROOT / name, self.folder / name)
        shutil.copy(ROOT / "README.md", self.folder)
        # Emptied first, so that a table which the script skips is noticed too.
        table = re.compile(r"^(<!-- table: \w+ -->\n).*?^(?=<!-- end)", re.MULTILINE | re.DOTALL)
        pages = [page for page in PAGES if table.search(page.read_text())]
        self.assertIn(ROOT / "docs/results.md", pages)
        copies = [self.folder / page.relative_to(ROOT) for page in pages]
        for copy in copies:
            copy.write_text(table.sub(r"\1", copy.read_text()))
        self.call(ROOT / "scripts/tables", ".")
        for page, copy in zip(pages, copies):
            self.assertEqual(page.read_text(), copy.read_text(), "run scripts/tables")

    def test_the_columns_are_those_of_a_run(self):
        header = self.reducebench("run", *BRIEF, "--sizes", 10, "-o", "-").stdout.splitlines()[0]
        text = (ROOT / "docs/columns.md").read_text().partition("scripts/reference")[2]
        self.assertEqual(re.findall(r"^\| `(\w+)`", text, re.MULTILINE), header.split(","))


@needs("mandoc")
class ManPage(DocsTest):
    def test_is_well_formed_and_has_every_option(self):
        self.assertEqual(self.call("mandoc", "-Tlint", "-Wwarning", BUILD / "reducebench.1"), "")
        text = re.sub(".\b", "", self.call("mandoc", "-Tascii", BUILD / "reducebench.1"))
        parts = re.split(r"^   ([a-z]+): ", text, flags=re.MULTILINE)
        sections = dict(zip(parts[1::2], parts[2::2]))
        for command, options in self.options().items():
            for option in options:
                self.assertRegex(sections[command], rf"\n +(-., )?{option}\s")


class Completion(DocsTest):
    def offers(self, *words):
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _reducebench "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
        completion = ROOT / "packaging/completion.bash"
        return self.call("bash", "-c", script, completion, PROGRAM, *words).split()

    def test_offers_every_command_and_option(self):
        options = self.options()
        self.assertEqual(self.offers(""), ["--help", "--version", *options])
        for command, names in options.items():
            self.assertEqual(self.offers(command, "--"), names)

    def test_offers_values_also_after_a_comma(self):
        self.assertEqual(self.offers("run", "--backend", ""), ["cuda", "cpu"])
        self.assertEqual(self.offers("run", "--types", "i8,b"), ["i8,bf16", "i8,bool"])
        self.assertEqual(self.offers("run", "--strategies", "cpu-ser"), ["cpu-serial"])
        self.assertEqual(self.offers("compare", "--format", "j"), ["json", "junit"])

    def test_leaves_files_and_numbers_to_the_shell(self):
        for option in "-o", "--plugin", "--sizes", "--blocks":
            self.assertEqual(self.offers("run", option, ""), [], option)


if __name__ == "__main__":
    main()
