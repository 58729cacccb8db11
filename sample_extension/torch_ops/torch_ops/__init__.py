"""A functional operator, its in-place and out variants, and a view."""

import torch

from torch_ops import _C  # noqa: F401

axpy = torch.ops.torch_ops.axpy
axpy_ = torch.ops.torch_ops.axpy_
evens = torch.ops.torch_ops.evens


# A fake implementation gives a result's shape with no data, which torch.compile needs.
@torch.library.register_fake("torch_ops::axpy")
def _(y, x, alpha):
    torch._check(y.shape == x.shape)
    return y.new_empty(y.shape)


@torch.library.register_fake("torch_ops::axpy_")
def _(y, x, alpha):
    torch._check(y.shape == x.shape)


@torch.library.register_fake("torch_ops::axpy.out")
def _(y, x, alpha, *, out):
    torch._check(y.shape == x.shape)
    torch._check(y.shape == out.shape)


@torch.library.register_fake("torch_ops::evens")
def _(x):
    return x[::2]


# Functionalization knows only torch's own mutations and views, so ours are put in those terms.
@torch.library.impl("torch_ops::axpy_", "Functionalize")
def _(y, x, alpha):
    y.copy_(axpy(y, x, alpha))


@torch.library.impl("torch_ops::axpy.out", "Functionalize")
def _(y, x, alpha, *, out):
    out.copy_(axpy(y, x, alpha))


@torch.library.impl("torch_ops::evens", "Functionalize")
def _(x):
    return x[::2]
