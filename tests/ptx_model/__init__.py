"""PTX instructions as the manual describes them, and programs that compare hipbuild's with that."""
