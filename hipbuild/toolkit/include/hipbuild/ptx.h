// What inline PTX is rewritten into. `op_NAME<types..., modifiers...>` is one instruction;
// translate/ptx/table.py says which.
#pragma once

#include <hipbuild/ptx/barriers.h>
#include <hipbuild/ptx/bits.h>
#include <hipbuild/ptx/compare.h>
#include <hipbuild/ptx/convert.h>
#include <hipbuild/ptx/floats.h>
#include <hipbuild/ptx/integers.h>
#include <hipbuild/ptx/matrix.h>
#include <hipbuild/ptx/mbarriers.h>
#include <hipbuild/ptx/memory.h>
#include <hipbuild/ptx/registers.h>
#include <hipbuild/ptx/video.h>
#include <hipbuild/ptx/warp.h>

namespace hipbuild {
namespace ptx_ = ptx;  // for use in a macro that has a parameter called ptx
}

// A macro can drop operands that only the preprocessor is able to read.
#define HIPBUILD_PTX_REFUSE(error, ...) __asm__ volatile(error)

#ifdef __HIP_DEVICE_COMPILE__
#define HIPBUILD_PTX_CONSTRAINT(on_host, on_device) on_device
#else
#define HIPBUILD_PTX_CONSTRAINT(on_host, on_device) on_host
#endif
