"""The manual is current, and its links lead somewhere."""

import re
import runpy

import pytest
from support import REPOSITORY

import hipbuild
import hipbuild.torch

PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/**/*.md")]


def test_the_reference_is_current():
    generator = runpy.run_path(str(REPOSITORY / "tools/generate_reference.py"))
    assert generator["PAGE"].read_text() == generator["render"](), "run `make docs`"


def test_the_reference_does_not_take_an_option_of_check_for_a_setting():
    reference = (REPOSITORY / "docs/reference.md").read_text()
    assert "| `--exclude GLOB` | files or folders not to check" in reference


@pytest.mark.parametrize("module", [hipbuild, hipbuild.torch], ids=lambda module: module.__name__)
def test_every_public_name_is_listed_as_stable(module):
    listed = re.findall(r"(\w+)`", (REPOSITORY / "docs/stability.md").read_text())
    assert set(module.__all__) <= set(listed)


def test_the_paths_that_the_manual_names_exist():
    text = "".join(page.read_text() for page in PAGES)
    paths = set(re.findall(r"`((?:tests|tools|benchmarks)/[\w./-]+)`", text))
    paths |= set(re.findall(r"`(hipbuild/[\w./-]+(?:/|\.py))`", text))
    assert len(paths) > 5
    assert [path for path in paths if not (REPOSITORY / path).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings}
