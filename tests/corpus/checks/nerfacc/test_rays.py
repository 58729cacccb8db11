"""nerfacc's scans over rays of unequal lengths, which share a warp, against a loop over them."""

import nerfacc
import pytest
import torch


def by_loop(name, values, counts):
    scan, neutral = (torch.cumsum, 0) if name.endswith("sum") else (torch.cumprod, 1)
    rays = [scan(torch.cat([ray.new_full([1], neutral), ray]), 0) for ray in values.split(counts)]
    return torch.cat([ray[1:] if name.startswith("inclusive") else ray[:-1] for ray in rays])


@pytest.mark.parametrize("operation", ["sum", "prod"])
@pytest.mark.parametrize("kind", ["inclusive", "exclusive"])
def test_scan_and_gradient(kind, operation):
    name, counts = f"{kind}_{operation}", torch.randint(100, (70,))
    counts[[3, 40]] = 0
    rays = torch.stack([counts.cumsum(0) - counts, counts], 1)
    values = (0.9 + 0.2 * torch.rand(counts.sum())).requires_grad_()
    weights = torch.rand_like(values)

    result = getattr(nerfacc, name)(values.cuda(), packed_info=rays.cuda()).cpu()
    expected = by_loop(name, values.double(), counts.tolist()).float()
    torch.testing.assert_close(result, expected, rtol=1e-5, atol=1e-5)
    gradients = (torch.autograd.grad(out @ weights, values) for out in (result, expected))
    torch.testing.assert_close(*gradients, rtol=1e-5, atol=1e-5)
