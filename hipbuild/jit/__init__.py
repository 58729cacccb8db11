"""From sources to an imported module, with no setup.py."""

from hipbuild.jit.loader import Loader

_loader = Loader()
load, load_inline = _loader.load, _loader.load_inline
