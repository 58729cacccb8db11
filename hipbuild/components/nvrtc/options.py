"""NVRTC's share of nvcc's option table, as the rows that api/nvrtc.h searches."""

from __future__ import annotations

from collections.abc import Iterator

from hipbuild.components.model import generated_header
from hipbuild.nvcc.options import ONLY_AT_RUN_TIME, OPTIONS, Takes


def header() -> str:
    rules = list(_rules())
    rows = (_row(*rule) for rule in rules)
    return generated_header(
        [
            f"#define HIPBUILD_RTC_LONGEST_FLAG {max(len(flag) for *_, flag in rules)}",
            " \\\n  ".join(["#define HIPBUILD_RTC_RULES", *rows]),
        ]
    )


def _row(name: str, takes_value: bool, value: str, flag: str) -> str:
    start, slot, _ = flag.partition("{}")
    return f'{{"{name}", {takes_value:d}, "{value}", "{start}", {bool(slot):d}}},'


def _rules() -> Iterator[tuple[str, bool, str, str]]:
    """Yield a name, whether it takes a value, the value that the rule is for if any, and a flag."""
    for option in (*OPTIONS, *ONLY_AT_RUN_TIME):
        if (result := option.at_run_time) is None:
            continue
        flags = result if isinstance(result, dict) else {"": result}
        for name in dict.fromkeys((option.long, option.short)):
            for value, flag in flags.items():
                yield name, option.takes is not Takes.NOTHING, value, flag
