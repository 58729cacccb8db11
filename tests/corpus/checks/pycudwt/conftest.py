"""pycudwt's `test_all` only returns a unittest suite. This makes a test of each of its cases."""

import unittest

import pytest


def cases(suite):
    for part in suite:
        yield from cases(part) if isinstance(part, unittest.TestSuite) else [part]


def name_of(case):
    given = case.param
    return f"{given['what']}[{given['data'].ndim}d-{given['wname']}]"


def pytest_pycollect_makeitem(collector, name, obj):
    if name != "test_all":
        return None
    return [
        pytest.Function.from_parent(collector, name=name_of(case), callobj=case.debug)
        for case in cases(obj())
    ]
