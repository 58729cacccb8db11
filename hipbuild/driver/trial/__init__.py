"""The compilers of a trial build, which `hipbuild check --compile` runs.

Each file goes through the front end alone. Its errors are noted, and the build gets a placeholder
for its object in any case, so that it goes on. Programs that only test the compiler are built
for real, because the build acts on how they fare.
"""
