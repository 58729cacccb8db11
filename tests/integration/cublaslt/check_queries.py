"""What cuBLASLt tells of its descriptors and its version."""

import os

import numpy as np
from operands import Matrix
from problems import invalid


def test_attributes(api):
    """Each has NVIDIA's default and width, and a place of its own."""
    product, layout = api.product(), Matrix(api, np.zeros((3, 5)), "d").layout
    preference = api.create("cublasLtMatmulPreferenceCreate")
    wide = "POINTER", "_LD", "STRIDE", "OFFSET", "LAYOUT_ROWS", "LAYOUT_COLS", "SPACE_BYTES"
    kinds = {
        ("MatmulDesc", product, "CUBLASLT_MATMUL_DESC_"): {
            "COMPUTE_TYPE": "CUBLAS_COMPUTE_32F",
            **dict.fromkeys(["TRANSA", "TRANSB", "TRANSC"], "CUBLAS_OP_N"),
            "FILL_MODE": "CUBLAS_FILL_MODE_FULL",
            "EPILOGUE": 1,
            **dict.fromkeys(["BIAS_DATA_TYPE", "EPILOGUE_AUX_DATA_TYPE"], -1),
        },
        ("MatrixLayout", layout, "CUBLASLT_MATRIX_LAYOUT_"): {
            "TYPE": "CUDA_R_64F",
            "ROWS": 3,
            "COLS": 5,
            "LD": 11,
            "BATCH_COUNT": 1,
        },
        ("MatmulPreference", preference, "CUBLASLT_MATMUL_PREF_"): {
            **{f"MIN_ALIGNMENT_{x}_BYTES": 256 for x in "ABCD"},
            "REDUCTION_SCHEME_MASK": 7,
            "IMPL_MASK": -1,
        },
    }
    for (kind, descriptor, prefix), defaults in kinds.items():
        attributes = [
            name for name in os.environ["CHECKS_NAMES"].split() if name.startswith(prefix)
        ]
        assert len(attributes) > 8
        for number, name in enumerate(attributes):
            held = api.get(kind, descriptor, name)
            assert held == api.word(defaults.get(name.removeprefix(prefix), 0)), name
            is_wide = name.endswith((*wide, "IMPL_MASK"))
            assert held.nbytes == (8 if is_wide else 1 if "FAST_ACCUM" in name else 4), name
            with invalid():
                api.set(kind, descriptor, name, 0, "h")
            api.set(kind, descriptor, name, -2 - number, held.dtype)
        for number, name in enumerate(attributes):
            assert api.get(kind, descriptor, name) == -2 - number, name
        with invalid():
            api.get(kind, descriptor, 99)
        getattr(api, f"cublasLt{kind}Destroy")(descriptor)


def test_versions(api):
    minor = np.zeros(1, "i")
    api.cublasLtGetProperty(1, minor)
    versions = api.raw("cublasLtGetVersion") // 100, api.raw("cublasLtGetCudartVersion"), minor[0]
    assert versions == (1209, 12090, 9)
