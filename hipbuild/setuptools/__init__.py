"""The setup.py front end."""

from hipbuild.setuptools.build_ext import BuildExtension
from hipbuild.setuptools.extension import CppExtension, CUDAExtension

__all__ = ["BuildExtension", "CUDAExtension", "CppExtension"]
