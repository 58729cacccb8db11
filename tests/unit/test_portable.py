"""A compilation looks the same in each of an installer's temporary folders."""

import pytest

from hipbuild.compiler import portable


@pytest.mark.parametrize(
    "folder",
    ["/tmp/pip-work-{}/0/mirror", "/tmp/pip-work-{}/3/source", "/c/sdists-v9/path/{}/x/src"],
)
def test_paths_are_respelled_and_macros_are_not(folder):
    def spelled(word, mark):
        top = folder.format(mark)
        return portable.spelling(word.format(top), portable.temporary_folders([f"{top}/k.cu"]))

    for word in ("{}/k.cu", "CMakeFiles/k.dir{}/k.cu.o"):
        assert spelled(word, "a") == spelled(word, "b")
    assert spelled("-DTOP={}", "a") != spelled("-DTOP={}", "b")
