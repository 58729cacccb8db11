"""What every component's record must agree with."""

import re
import subprocess
from collections import Counter

import pytest

from hipbuild import components
from hipbuild.components import names
from hipbuild.toolkit import headers

LIBRARIES = [one for one in components.ALL if one.probe and one.tables and one.name != "nvrtc"]


def test_no_link_name_or_header_has_two_owners():
    links = Counter(link for one in components.ALL for link in (*one.links, *one.empty_links))
    folders = {one.folder / "include" for one in components.ALL}
    files = Counter(p.relative_to(f) for f in folders for p in f.rglob("*") if p.is_file())
    assert [name for name, count in (links + files).items() if count > 1] == []


def test_every_table_has_a_record():
    found = {path for one in components.ALL for path in one.folder.glob("*.tsv")}
    assert found == set(map(names.path, names.TABLES))


@pytest.mark.parametrize("one", LIBRARIES, ids=lambda one: one.name)
def test_a_header_without_its_library_names_the_package(one):
    folders = {path.as_posix().removesuffix(name) for name, path in headers.written().items()}
    command = ["gcc", "-E", "-nostdinc", *(f"-I{folder}" for folder in folders), "-xc", "-"]
    source = f"#include <{one.headers[0]}>\n"
    result = subprocess.run(command, input=source, capture_output=True, text=True)
    assert f"Install {one.package}" in result.stderr


def test_a_library_that_is_linked_is_also_known_when_opened_by_name():
    linked = (one for one in components.ALL if one.rocm_library)
    assert all(re.fullmatch(one.opened_as, one.links[0]) for one in linked)


def test_absent_libraries_have_a_remedy_and_no_header(tmp_path):
    assert "MIOpen" in components.LINKED["cudnn"].remedy
    assert components.absent_with("cudnn_frontend.h") is components.LINKED["cudnn"]
    assert components.absent_with("mine.h") is None
    provided = [*headers.written(), *headers.generated(tmp_path)]
    assert list(filter(components.absent_with, provided)) == []
