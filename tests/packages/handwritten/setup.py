"""Finds and runs nvcc itself, as many packages do, and goes without it if told to."""

import os
import subprocess

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

HOME = None if os.environ.get("CPU_ONLY") else os.environ["CUDA_HOME"]


class BuildWithNvcc(build_ext):
    def build_extension(self, extension):
        if HOME:
            subprocess.check_call(
                ["nvcc", "-c", "-Xcompiler", "-fPIC", os.path.abspath("answer.cu")]
            )
            extension.extra_objects = ["answer.o"]
            extension.libraries = ["cudart", "stdc++"]
            extension.library_dirs = extension.runtime_library_dirs = [f"{HOME}/lib64"]
            extension.define_macros = [("WITH_CUDA", None)]
        super().build_extension(extension)


setup(
    name="handwritten",
    version="1.0",
    ext_modules=[Extension("handwritten", ["module.c"])],
    cmdclass={"build_ext": BuildWithNvcc},
    install_requires=["companion"],
)
