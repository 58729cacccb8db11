"""Saying whether a project will port, from its text or from a trial build."""
