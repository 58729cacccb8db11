"""The stand-in's changes to torch's Python files, on a mock of them."""

import pytest
from support import snapshot, write
from torch_standin import modules

INIT = "if True:\n    from torch._C import *  # noqa: F403\n\nimport torch._native\n"
FRESH = {
    "__init__.py": INIT,
    "version.py": "hip = None\n",
    "utils/cpp_extension.py": "is_hip = torch.cuda._is_compiled() and torch.version.hip\n",
    "backends/cuda/__init__.py": "def is_built():\n    return torch._C._has_cuda\n",
}
# As the stand-in left them when its libraries were empty.
EARLIER = {
    "__init__.py": INIT
    + "ctypes.CDLL(os.path.join(os.path.dirname(__file__), 'lib', 'libc10_hip.so'))\n"
    + "ctypes.CDLL(os.path.join(os.path.dirname(__file__), 'lib', 'libtorch_hip.so'))\n",
    "version.py": "hip = None\nhip = rocm = '7.1.0'\n",
    "utils/cpp_extension.py": "is_hip = torch.version.hip\n",
    "backends/cuda/__init__.py": "def is_built():\n    return True\n",
}


def installed(site, files, times):
    write(site / "torch", files)
    for _ in range(times):
        modules.install(site / "torch", "7.2.1-0")
    return snapshot(site)


def test_an_upgrade_or_a_second_run_gives_what_a_first_run_does(tmp_path):
    first = installed(tmp_path / "first", FRESH, 1)
    assert first["torch/version.py"] == b"hip = None\nhip = rocm = '7.2.1'\n"
    assert first["torch/__init__.py"].count(b"libtorch_hip.so") == 1
    assert installed(tmp_path / "twice", FRESH, 2) == first
    assert installed(tmp_path / "upgraded", EARLIER, 1) == first


def test_an_unknown_torch_is_refused(tmp_path):
    with pytest.raises(SystemExit, match=r"written for torch 2\.13"):
        installed(tmp_path, FRESH | {"__init__.py": ""}, 1)
