"""Saying whether a project will port, from its text alone."""
