"""The handles that are `void*` in ROCm, and have types of their own here."""

import numpy as np
import pytest
from arrays import Device
from calls import PLAIN as cu

pytestmark = pytest.mark.no_kernel


@pytest.mark.parametrize(
    "create",
    [
        *("cublasCreate_v2", "cusparseCreateColorInfo", "cusparseCreateMatDescr"),
        *("cusolverDnCreateParams", "cusolverDnCreateGesvdjInfo"),
        *("cusolverRfCreate", "cusolverSpCreate"),
    ],
)
def test_made_and_destroyed(create):
    handle = cu.create(create)
    assert handle
    cu.call(create.replace("Create", "Destroy"), handle)


@pytest.mark.parametrize("const", ["", "Const"])
def test_a_description_keeps_its_values(const):
    values, indices = Device(np.ones(6), "f"), Device(np.arange(6), "i")
    sparse = 9, 6, indices, values, "CUSPARSE_INDEX_32I", "CUSPARSE_INDEX_BASE_ZERO", values.type
    kinds = {
        "DnVec": (6, values, values.type),
        "DnMat": (2, 3, 2, values, values.type, "CUSPARSE_ORDER_COL"),
        "SpVec": sparse,
    }
    found = set()
    for kind, parts in kinds.items():
        description = cu.create(f"cusparseCreate{const}{kind}", *parts)
        found.add(cu.get(f"cusparse{const}{kind}GetValues", description))
        cu.call(f"cusparseDestroy{kind}", description)
    assert len(found) == 1 and 0 not in found
