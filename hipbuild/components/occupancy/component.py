"""The occupancy calculator, which is a header and no library."""

from hipbuild.components.model import Component

RECORDS = [Component("the CUDA occupancy calculator")]
