"""The manual is current, and its links lead somewhere."""

import re
import runpy

import pytest
from support import REPOSITORY

PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/**/*.md")]


def test_the_reference_is_current():
    generator = runpy.run_path(str(REPOSITORY / "tools/generate_reference.py"))
    assert generator["PAGE"].read_text() == generator["render"](), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings}
