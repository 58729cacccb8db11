"""Which products of matrices a build's targets compute without matrix cores."""

from __future__ import annotations

from hipbuild.rocm.targets import MATRIX_TYPES, family
from hipbuild.settings import Settings
from hipbuild.translate.rules import Finding


def for_targets(finding: Finding, settings: Settings) -> Finding | None:
    """Word a product's finding, whose subject is the types of its factors, or drop it."""
    types = set(finding.subject.split())
    if not settings.matrix_cores:
        return finding._replace(remedy="The setting matrix-cores is off.")
    if not any(types <= served for served in MATRIX_TYPES.values()):
        return finding
    named = (name for name in settings.arch if name != "native")
    lacking = [name for name in named if not types <= MATRIX_TYPES[family(name).matrix_cores]]
    return finding._replace(cause=f"on {', '.join(lacking)}, {finding.cause}") if lacking else None
