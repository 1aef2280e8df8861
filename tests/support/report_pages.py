"""Makes a report, and reads its page and figures."""

import html
import os
import re
from xml.etree import ElementTree

import synthetic
from harness import ProgramTest


class ReportTest(ProgramTest):
    def report(self, *files, options=(), status=0, env=None):
        """The page's text, given each file's rows."""
        paths = [synthetic.write(self.folder / f"{i}.csv", rows) for i, rows in enumerate(files)]
        self.result = self.reducebench(
            "report", *paths, "-o", "out", *options, status=status, env=env
        )
        return self.page_text()

    def page_text(self):
        self.page = (self.folder / "out/index.html").read_text(encoding="utf-8")
        ids = re.findall(r'<[^>]* id="([^"]*)"', self.page)
        self.assertCountEqual(ids, set(ids))
        shown = re.sub(r"<(script|style).*?</\1>", "", self.page, flags=re.DOTALL)
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", re.sub("</?b>", "", shown))).split())

    def figures(self, suffixes=("svg", "png")):
        """Those on the page, which must be just those in the folder."""
        names = re.findall('<figure id="([^"]*)"', self.page)
        files = [f"{name}.{suffix}" for name in names for suffix in suffixes]
        self.assertCountEqual(os.listdir(self.folder / "out"), ["index.html", *files])
        return names

    def labels(self, figure):
        drawing = ElementTree.parse(self.folder / f"out/{figure}.svg")
        texts = drawing.iter("{http://www.w3.org/2000/svg}text")
        return ["".join(text.itertext()).strip().replace("\u2060", "") for text in texts]
