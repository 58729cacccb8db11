"""CUDA source to HIP source: bytes in, bytes out, with every line where it was."""
