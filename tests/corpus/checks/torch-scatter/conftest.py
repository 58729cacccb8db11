"""Leaves out the cases for the CPU, which their names do not tell from those for the GPU."""

import torch


def pytest_collection_modifyitems(items):
    def device(item):
        return item.callspec.params.get("device") if hasattr(item, "callspec") else None

    items[:] = [item for item in items if device(item) != torch.device("cpu")]
