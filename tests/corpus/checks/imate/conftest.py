"""imate's GPU tests are compiled into its wheel. They assert nothing, and print OK on success."""

import contextlib
import io
from importlib import import_module

import pytest


class Compiled(pytest.Item):
    def runtest(self):
        module = import_module(f"imate._cu_linear_operator.tests.{self.name}")
        with contextlib.redirect_stdout(io.StringIO()) as output:
            getattr(module, self.name)()
        assert output.getvalue() == "OK\n"


class Source(pytest.File):
    def collect(self):
        yield Compiled.from_parent(self, name=self.path.stem)


def pytest_collect_file(parent, file_path):
    return Source.from_parent(parent, path=file_path) if file_path.suffix == ".pyx" else None
