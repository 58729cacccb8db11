"""Builds the real packages in tests/corpus.toml and runs their tests. See README.md."""

from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
#: One target with 64-lane waves and one with 32.
SIMULATED = ("gfx942", "gfx1100")


class CorpusError(Exception):
    """Why one package or suite cannot be tested. The others still are."""
