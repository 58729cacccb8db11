"""gsplat's sorting and rasterization, against blending every Gaussian at every pixel."""

import gsplat
import pytest
import torch

# More Gaussians reach a tile than one batch of its 256 threads loads, and the edges cut tiles.
COUNT, WIDTH, HEIGHT, TILE = 300, 24, 20, 16
FAINTEST = 1 / 255  # A fainter contribution is dropped.


def falloffs(centres, conics):
    y, x = torch.meshgrid(torch.arange(HEIGHT) + 0.5, torch.arange(WIDTH) + 0.5, indexing="ij")
    dx, dy = x[..., None] - centres[:, 0], y[..., None] - centres[:, 1]
    a, b, c = conics.T
    return torch.exp(-(a * dx**2 + c * dy**2) / 2 - b * dx * dy)


def blend(centres, conics, colours, opacities, depths):
    order = depths.argsort()
    alphas = (opacities * falloffs(centres, conics))[..., order]
    alphas = alphas * (alphas >= FAINTEST)
    weights = alphas * (1 - alphas).cumprod(-1) / (1 - alphas)
    return weights @ colours[order], weights.sum(-1, keepdim=True)


def rasterize(centres, conics, colours, opacities, depths):
    given = [t[None].float().cuda() for t in (centres, conics, colours, opacities, depths)]
    radii, tiles = torch.full((1, COUNT, 2), WIDTH).int().cuda(), (2, 2)
    _, keys, ids = gsplat.isect_tiles(given[0], radii, given[4], TILE, *tiles)
    offsets = gsplat.isect_offset_encode(keys, 1, *tiles)
    images = gsplat.rasterize_to_pixels(*given[:4], WIDTH, HEIGHT, TILE, offsets, ids)
    return tuple(image[0].cpu().double() for image in images)


@pytest.mark.parametrize("channels", [1, 3, 8])
def test_image_and_gradients(channels):
    centres = torch.rand(COUNT, 2) * torch.tensor([WIDTH, HEIGHT])
    conics = torch.rand(COUNT, 3) * torch.tensor([0.5, 0.2, 0.5]) + torch.tensor([0.3, -0.1, 0.3])
    # Faint enough that no pixel is finished early.
    colours, opacities = torch.rand(COUNT, channels), 0.05 + 0.3 * torch.rand(COUNT)
    # Where rounding would decide whether one is dropped, neither result is wrong.
    margins = (opacities * falloffs(centres, conics) / FAINTEST - 1).abs()
    opacities[margins.amin((0, 1)) < 1e-5] *= 1.001
    inputs = [tensor.double().requires_grad_() for tensor in (centres, conics, colours, opacities)]
    depths = 1.0 + torch.randperm(COUNT)

    result, expected = rasterize(*inputs, depths), blend(*inputs, depths)
    torch.testing.assert_close(result, expected, rtol=1e-5, atol=1e-5)
    weights = [torch.randn_like(image) for image in expected]
    gradients = (torch.autograd.grad(images, inputs, weights) for images in (result, expected))
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-4)
