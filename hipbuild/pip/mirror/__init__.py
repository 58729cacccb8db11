"""Building a local folder in a private copy of the file system, which is made as it is used."""

from hipbuild.pip.mirror.tree import Mirror

__all__ = ["Mirror"]
