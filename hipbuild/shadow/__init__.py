"""The translated view of a project: which files it has, where they are kept, how clang sees it."""
