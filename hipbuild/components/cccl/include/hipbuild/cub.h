// hipCUB with the warps of the warp mode. Every header of CUB and of hipCUB starts here.
#pragma once

#if defined(CUB_STDERR) && !defined(HIPCUB_STDERR)
#define HIPCUB_STDERR
#endif

#if __has_include(<hipcub/config.hpp>)
#include <hipbuild/cub/bits.h>
#include <hipbuild/cub/block_reduce.h>
#include <hipbuild/cub/block_scan.h>
#include <hipbuild/cub/blocks.h>
#include <hipbuild/cub/warps.h>
#else
#error "CUB needs ROCm's hipCUB: install hipcub-dev (AMD's packages) or libhipcub-dev (Debian's)"
#endif
