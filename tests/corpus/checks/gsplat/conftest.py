"""Writes the scene that gsplat's tests load, which its sdist leaves out: a small random one."""

from pathlib import Path

import numpy as np

POINTS, WIDTH, HEIGHT, FOCAL = 300, 48, 32, 480.0


def camera(angle):
    """Look at the origin from 4 units away."""
    cos, sin = np.cos(angle), np.sin(angle)
    return [[cos, 0, sin, 0], [0, 1, 0, 0], [-sin, 0, cos, 4], [0, 0, 0, 1]]


def pytest_configure():
    random, path = np.random.default_rng(0), Path(__file__).parent / "assets/test_garden.npz"
    path.parent.mkdir(exist_ok=True)
    np.savez(
        path,
        means3d=random.normal(size=(POINTS, 3)) * 0.15,
        colors=random.integers(256, size=(POINTS, 3)),
        viewmats=[camera(angle) for angle in (0.0, 0.7, 2.0)],
        Ks=[[[FOCAL, 0, WIDTH / 2], [0, FOCAL, HEIGHT / 2], [0, 0, 1]]] * 3,
        width=WIDTH,
        height=HEIGHT,
    )
