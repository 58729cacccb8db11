"""The flags that make clang as lenient as nvcc. All are valid on clang 15 to 22."""

FLAGS: tuple[str, ...] = (
    # nvcc reports a wrong-side call in a __host__ __device__ function only if it is emitted.
    "-fgpu-defer-diag",
    # `dim3 grid{n}` and `float2{1.0, x}` narrow, which nvcc only warns about.
    "-Wno-c++11-narrowing",
    # nvcc still accepts `register` in C++17.
    "-Wno-register",
)
