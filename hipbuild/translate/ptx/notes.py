"""What users are told about PTX that is translated, but at a cost."""

MATRIX_EMULATED = (
    "matrix-emulated",
    "mma and wmma are computed without matrix cores, so they are much slower than on NVIDIA",
    "For speed, use rocWMMA or ROCm's BLAS under #ifdef USE_ROCM, and define that.",
)
