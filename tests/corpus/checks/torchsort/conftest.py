"""Lets torchsort's test file load without fast_soft_sort, whose one test is left out."""

import sys
from types import SimpleNamespace

sys.modules["fast_soft_sort"] = SimpleNamespace(
    pytorch_ops=SimpleNamespace(soft_rank=None, soft_sort=None)
)
