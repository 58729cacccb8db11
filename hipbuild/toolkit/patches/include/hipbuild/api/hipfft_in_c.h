// hipFFT's extensions, for a C file. Their header wants <cstddef> everywhere but on Windows.
#pragma once

#include <hipfft/hipfft.h>
#include <hipfft/hiplibxt.h>

#define _WIN32
#include <hipfft/hipfftXt.h>
#undef _WIN32
