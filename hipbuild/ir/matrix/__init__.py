"""NVIDIA's matrix instructions on AMD's matrix cores.

`marks` makes products and loads opaque while the code is optimised, and `lowering` then writes the
hardware's instructions. docs/architecture.md has the design.
"""
