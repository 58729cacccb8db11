"""torch-spline-conv over many warps, against SciPy's B-splines and dense tensors."""

import numpy as np
import pytest
import torch
from scipy.interpolate import BSpline
from torch_spline_conv import spline_conv

NODES, EDGES, INPUTS, OUTPUTS = 20, 150, 3, 5
SIZES = (5, 6)


def control_weights(position, size, is_open, degree):
    """Return how much each control point counts at each position, with the right derivative."""
    spline = BSpline.basis_element(np.arange(degree + 2), extrapolate=False)
    places = position[:, None] * (size - degree * is_open) + degree - torch.arange(size)
    places = places if is_open else places % size
    value, slope = (torch.tensor(spline(places.detach(), order)).nan_to_num() for order in (0, 1))
    return value + slope * (places - places.detach())


def by_definition(features, edges, positions, weight, is_open, degree):
    first, second = map(control_weights, positions.T, SIZES, is_open, (degree, degree))
    mix = (second[:, :, None] * first[:, None, :]).flatten(1)
    messages = torch.einsum("ek,ei,kio->eo", mix, features[edges[1]], weight)
    receives = (edges[0] == torch.arange(NODES)[:, None]).double()
    return receives @ messages / receives.sum(1, keepdim=True).clamp(min=1)


@pytest.mark.parametrize("dtype", [torch.float, torch.double], ids=str)
@pytest.mark.parametrize("is_open", [(1, 1), (0, 1), (0, 0)], ids=str)
@pytest.mark.parametrize("degree", [1, 2, 3])
def test_convolution_and_gradients(degree, is_open, dtype):
    edges = torch.randint(NODES, (2, EDGES))
    features, positions = torch.randn(NODES, INPUTS), torch.rand(EDGES, 2)
    weight, outer = torch.randn(SIZES[0] * SIZES[1], INPUTS, OUTPUTS), torch.randn(NODES, OUTPUTS)
    inputs = [tensor.double().requires_grad_() for tensor in (features, positions, weight)]
    expected = by_definition(inputs[0], edges, *inputs[1:], is_open, degree)

    features, positions, weight = (tensor.to("cuda", dtype) for tensor in inputs)
    shape = torch.tensor(SIZES).cuda(), torch.tensor(is_open).byte().cuda()
    result = spline_conv(features, edges.cuda(), positions, weight, *shape, degree).cpu().double()

    tolerance = dict.fromkeys(["rtol", "atol"], 1e-4 if dtype == torch.float else 1e-10)
    torch.testing.assert_close(result, expected, **tolerance)
    gradients = (torch.autograd.grad((out * outer).sum(), inputs) for out in (result, expected))
    torch.testing.assert_close(*gradients, **tolerance)
