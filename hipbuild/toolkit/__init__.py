"""The stand-in CUDA toolkit: nvcc, headers and libraries, laid out as builds expect them."""
