"""Prints the worst error of each of flash-attention's forward kernels, against NumPy."""

import itertools
import os
import sys

import numpy as np
import torch

# Most of its kernels were not built.
sys.setdlopenflags(os.RTLD_LAZY)
import flash_attn_2_cuda as flash  # noqa: E402


def reference(q, k, v, causal):
    q, k, v = (x.cpu().numpy().astype("d") for x in (q, k, v))
    scores = np.einsum("qhd,khd->hqk", q, k) * q.shape[-1] ** -0.5
    if causal:
        scores[:, ~np.tri(len(q), len(k), len(k) - len(q), dtype=bool)] = -np.inf
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return np.einsum("hqk,khd->qhd", weights / weights.sum(-1, keepdims=True), v)


def whole_blocks(q, k, v, causal):
    options = 0.0, q.shape[-1] ** -0.5, causal, -1, -1, 0.0, False, None
    return flash.fwd(q[None], k[None], v[None], None, None, *options)[0][0]


def any_lengths(q, k, v, causal):
    ends = (torch.tensor([0, len(x)], dtype=torch.int32, device="cuda") for x in (q, k))
    options = 0.0, q.shape[-1] ** -0.5, False, causal, -1, -1, 0.0, False, None
    return flash.varlen_fwd(q, k, v, None, *ends, *[None] * 4, len(q), len(k), *options)[0]


torch.manual_seed(0)
for size, causal in itertools.product((64, 128), (False, True)):
    # With more keys than this, `fwd` would take the kernels that split them.
    keys = 2**14 // size
    for attend, lengths in (whole_blocks, (keys, keys, keys)), (any_lengths, (150, 333, 333)):
        q, k, v = (torch.randn(length, 2, size).half().cuda() for length in lengths)
        error = attend(q, k, v, causal).cpu().numpy() - reference(q, k, v, causal)
        print(size, causal, attend.__name__, np.abs(error).max(), flush=True)
