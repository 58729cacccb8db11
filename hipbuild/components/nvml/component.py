"""Questions about the machine's GPUs."""

from hipbuild.components.model import Component, Table

RECORDS = [
    Component(
        "NVML",
        "AMD SMI",
        headers=("nvml.h",),
        empty_links=("nvidia-ml",),
        opened_as="nvidia-ml",
        not_supported="NVML_ERROR_NOT_SUPPORTED",
        tables=(Table(statuses=r"NVML_SUCCESS|NVML_ERROR_\w+", has_renames=False),),
    )
]
