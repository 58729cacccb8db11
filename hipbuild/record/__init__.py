"""What a result depends on: one record for objects, precompiled headers, modules and rebuilds.

A result is looked up by its command. The record holds all that the command does not say, as the
compiler or the linker was seen to ask for it.
"""
