"""Just-in-time builds of PyTorch extensions."""

from __future__ import annotations

import torch

from hipbuild.build.recipe import Recipe
from hipbuild.jit.loader import Loader
from hipbuild.settings import Settings
from hipbuild.torch import installed


class _TorchLoader(Loader):
    binding_header = "torch/extension.h"
    host_headers = ("torch/extension.h",)
    device_headers = ("torch/types.h", "cuda.h", "cuda_runtime.h")
    error_wrapper = "torch::wrap_pybind_function"

    def _for_gpu(self, settings: Settings) -> Settings:
        return installed.with_backend(settings)

    def _complete(self, recipe: Recipe, is_standalone: bool) -> Recipe:
        libraries = installed.libraries(recipe.needs_gpu, with_python=not is_standalone)
        recipe = recipe._replace(
            include_dirs=[*recipe.include_dirs, *installed.INCLUDE_DIRS],
            library_dirs=[installed.LIBRARY_DIR],
            link_flags=[
                *recipe.link_flags,
                *(f"-l{name}" for name in libraries),
                *("-Xlinker", f"-rpath={installed.LIBRARY_DIR}"),
            ],
        )
        return installed.complete(recipe)

    def _open_library(self, path: str) -> None:
        torch.ops.load_library(path)


_loader = _TorchLoader()
load, load_inline = _loader.load, _loader.load_inline
