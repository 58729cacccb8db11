// What nvcc puts in front of every .cu file.
#pragma once

// Each header builds on those before it.
// clang-format off
#include <hipbuild/aliases/tags.h>
#include <hipbuild/compiler.h>
#include <hipbuild/dialect/library_errors.h>
#include <cuda_runtime.h>
// clang-format on

#include <math.h>
#include <stdlib.h>
#include <string.h>
