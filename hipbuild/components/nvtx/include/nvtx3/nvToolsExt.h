// NVTX, on ROCTx.
#pragma once

#define NVTX_VERSION 3

#include <hipbuild/api/nvtx.h>
