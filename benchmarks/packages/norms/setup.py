from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="norms",
    version="1.0",
    ext_modules=[
        CUDAExtension(
            "norms",
            ["csrc/module.cpp", "csrc/rms_norm_cpu.cpp", "csrc/rms_norm_gpu.cu"],
            extra_compile_args={"cxx": ["-O3"], "nvcc": ["-O3"]},
        )
    ],
    cmdclass={"build_ext": BuildExtension},
)
