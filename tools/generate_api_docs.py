"""Rewrite the counts at the end of docs/compatibility/api.md from the name tables."""

from collections import defaultdict
from pathlib import Path

from hipbuild.components import names
from hipbuild.settings import Settings

PAGE = Path(__file__).parent.parent / "docs" / "compatibility" / "api.md"
MARK = "<!-- tools/generate_api_docs.py writes the rest of this page. -->\n"
NOT_SERVED = "unsupported", "refuse", "differs"


def page():
    by_library = defaultdict(dict)
    for table, (component, _) in names.TABLES.items():
        rows = names.rows(table, Settings().cuda_version_macro)
        by_library[component.title] |= {row.cuda: row for row in rows}
    lines = ["", "| Of | Names | Functions | Served | Share |", "|---|---|---|---|---|"]
    everything = [row for rows in by_library.values() for row in rows.values()]
    groups = [(title, [*rows.values()]) for title, rows in by_library.items()]
    for title, rows in [*sorted(groups, key=lambda group: -len(group[1])), ("All", everything)]:
        functions = [row for row in rows if row.is_function]
        served = sum(row.treatment not in NOT_SERVED for row in functions)
        counts = f"{len(rows):,} | {len(functions):,} | {served:,} | {served / len(functions):.0%}"
        lines.append(f"| {title.removeprefix('the ')} | {counts} |")
    return PAGE.read_text().partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
