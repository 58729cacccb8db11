"""The sample's operators on GPU tensors. test_torch.py runs this on the simulator."""

import ctypes

import pytest
import torch
from torch_ops import axpy, axpy_, evens


def check_axpy(dtype):
    y, x = torch.rand(20, 35).T.to(dtype), torch.rand(35, 20).to(dtype)
    result = axpy(y.cuda(), x.cuda(), 2.0)
    assert result.is_cuda
    torch.testing.assert_close(result.cpu(), y + 2 * x)


@pytest.mark.parametrize("dtype", [torch.half, torch.bfloat16, torch.float, torch.double], ids=str)
def test_axpy(dtype):
    check_axpy(dtype)


def test_in_place_through_a_view():
    y = torch.zeros(4, device="cuda")
    axpy_(evens(y), torch.ones(2, device="cuda"), 3.0)
    assert y.tolist() == [3, 0, 3, 0]


def test_an_unknown_type_is_refused_with_no_launch():
    with pytest.raises(RuntimeError, match="axpy does not take Int"):
        check_axpy(torch.int)


def test_a_wrong_kernel():
    """This one has to fail."""

    def wrong(y, x, alpha):
        y, x, out = y.contiguous(), x.contiguous(), x.new_empty(x.shape)
        y_at, x_at, out_at = (ctypes.c_void_p(tensor.data_ptr()) for tensor in (y, x, out))
        ctypes.CDLL("./wrong.so").wrong_axpy(y_at, x_at, ctypes.c_float(alpha), out_at, y.numel())
        return out

    library = torch.library.Library("torch_ops", "IMPL")
    library.impl("axpy", wrong, "CUDA", allow_override=True)
    check_axpy(torch.float)
