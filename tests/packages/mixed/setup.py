from setuptools import Extension, setup

from hipbuild import BuildExtension, CppExtension, CUDAExtension

setup(
    packages=["mixed"],
    ext_modules=[
        CUDAExtension(
            "mixed.gpu",
            ["src/gpu.pyx", "src/first.cu", "src/second.hip", "src/host.cpp", "src/host.c"],
            include_dirs=["include"],
            extra_compile_args={"cxx": ["-O0", "-DTOOL=1000"], "nvcc": ["-DTOOL=2"]},
        ),
        CppExtension("mixed.stable", ["src/stable.cpp"], py_limited_api=True),
        Extension("mixed.plain", ["src/plain.c"]),
    ],
    cmdclass={"build_ext": BuildExtension},
)
