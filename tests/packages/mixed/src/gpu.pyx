# cython: language_level=3
cdef extern from "parts.h":
    int from_cuda()
    int from_hip()
    int from_cxx()
    int from_c()


def values():
    return [from_cuda(), from_hip(), from_cxx(), from_c()]
