from pathlib import Path
from string import Template

from setuptools import setup

from hipbuild.torch import BuildExtension, CUDAExtension

# The element types of the GPU kernel, by their names in at::ScalarType.
TYPES = {"Half": "at::Half", "BFloat16": "at::BFloat16", "Float": "float", "Double": "double"}


class GenerateAndBuild(BuildExtension):
    def build_extensions(self):
        cases = "\n".join(
            f"    case at::k{name}: return launch<{element}>(y, x, alpha, out);"
            for name, element in TYPES.items()
        )
        text = Template(Path("src/kernels.cu.in").read_text()).substitute(cases=cases)
        generated = Path(self.build_temp, "kernels.cu")
        generated.parent.mkdir(parents=True, exist_ok=True)
        if not generated.exists() or generated.read_text() != text:
            generated.write_text(text)
        self.extensions[0].sources.append(str(generated))
        super().build_extensions()


setup(
    ext_modules=[CUDAExtension("torch_ops._C", ["src/ops.cpp"], include_dirs=["src"])],
    cmdclass={"build_ext": GenerateAndBuild},
)
