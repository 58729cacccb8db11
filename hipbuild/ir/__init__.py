"""The steps on a file's device code, as LLVM IR: text in, text out.

Macros and templates are gone here, so one rule serves every way of writing a thing. The text is
what clang prints, which is the only form that every ROCm can both write and read.
"""
