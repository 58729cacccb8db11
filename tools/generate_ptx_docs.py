"""Rewrite the instruction list at the end of docs/ptx.md from the translator's table."""

from pathlib import Path

from hipbuild.translate.ptx import forms, table

PAGE = Path(__file__).parent.parent / "docs" / "ptx.md"
MARK = "<!-- tools/generate_ptx_docs.py writes the rest of this page. -->\n"


def block(title, lines):
    return f"\n### {title}\n\n" + "".join(f"    {line}\n" for line in dict.fromkeys(lines))


def page():
    sections = [
        block("Words in capitals", (f"{name:7} {words}" for name, words in forms.CLASSES.items())),
        *(block(title, (row.syntax for row in rows)) for title, rows in table.INSTRUCTIONS.items()),
        "\n### Special registers\n\n",
        ", ".join(f"`{name}`" for name in table.SPECIAL_REGISTERS),
    ]
    return PAGE.read_text().partition(MARK)[0] + MARK + "".join(sections) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
