// NVTX, on ROCTx.
#pragma once

#define NVTX_VERSION 3

#include <stddef.h>
#include <stdint.h>

#include <hipbuild/aliases/nvtx.h>
