"""Rewrites for the loose C++ that nvcc accepts and clang refuses."""

from __future__ import annotations

from hipbuild.translate.rules import Rule

RULES: dict[bytes, Rule] = {}
RENAMES: dict[bytes, bytes] = {}
