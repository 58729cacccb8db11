"""pyscamp's tests are scripts that print their comparisons, and exit with 1 if any fails."""

import runpy
import sys

import pytest


class Run(pytest.Item):
    def runtest(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(self.path.parent)
            patch.setattr(sys, "argv", [str(self.path), "--executable", "pyscamp"])
            try:
                runpy.run_path(str(self.path))
            except SystemExit as stop:
                assert stop.code == 0


class Script(pytest.File):
    def collect(self):
        yield Run.from_parent(self, name="script")


def pytest_pycollect_makemodule(module_path, parent):
    return Script.from_parent(parent, path=module_path)
