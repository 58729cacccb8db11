from pathlib import Path

from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="rotary",
    version="1.0",
    ext_modules=[
        CUDAExtension(
            "rotary_ops",
            ["src/bindings.cpp", "src/rotate.cu"],
            include_dirs=[str(Path(__file__).resolve().with_name("include"))],
            define_macros=[("WITH_CUDA", None)],
            extra_compile_args={
                "cxx": ["-O2", "-Wno-sign-compare"],
                "nvcc": ["-O2", "-DROTARY_THREADS=128"],
            },
        )
    ],
    cmdclass={"build_ext": BuildExtension},
)
