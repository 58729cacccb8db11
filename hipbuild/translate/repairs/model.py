"""What a repair is given, and what it makes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from hipbuild.translate.lexer import Source, Token
from hipbuild.translate.rules import Edit


class Place(NamedTuple):
    source: Source
    token: Token


class Remark(NamedTuple):
    """An error or a note. It has no place if it is about a file that is not the project's."""

    message: str
    place: Place | None


class Fault(NamedTuple):
    """An error in one of the project's files."""

    place: Place
    message: str
    notes: list[Remark]
    #: Gives all the project's files.
    sources: Callable[[], Iterable[Source]]

    def noted(self, start: str = "") -> list[Place]:
        """Return the places in the project of the notes that start so."""
        return [note.place for note in self.notes if note.place and note.message.startswith(start)]


Change = tuple[Source, Edit]
Repair = Callable[[Fault], Iterator[Change]]
#: Each repair with the pattern of the messages that it answers.
Table = tuple[tuple[str, Repair], ...]


def insert(source: Source, offset: int, text: bytes) -> Change:
    return source, Edit(offset, offset, text)
