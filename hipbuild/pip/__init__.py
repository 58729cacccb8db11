"""`hipbuild pip`: build the named packages from source, check them, and hand them to pip."""

from hipbuild.pip.flow import main

__all__ = ["main"]
