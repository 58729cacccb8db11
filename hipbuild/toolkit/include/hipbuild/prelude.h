// What nvcc puts in front of every .cu file.
#pragma once

// clang-format off: each header builds on those before it.
#include <hipbuild/compiler.h>
#include <cuda_runtime.h>
// clang-format on

#include <math.h>
#include <stdlib.h>
#include <string.h>
