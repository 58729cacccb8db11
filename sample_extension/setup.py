import numpy
from setuptools import setup

from hipbuild import BuildExtension, CUDAExtension

setup(
    ext_modules=[
        CUDAExtension(
            "gpu_ufuncs",
            ["src/module.cpp", "src/kernels.cu"],
            include_dirs=[numpy.get_include()],
            extra_compile_args={"cxx": ["-O2"], "nvcc": ["-O2", "-lineinfo"]},
        )
    ],
    cmdclass={"build_ext": BuildExtension},
)
