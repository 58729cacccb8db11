// CUDA's warp intrinsics. Unless the mode is `native`, a 64-lane wave acts as two 32-lane warps.
//
// Each is a template, even where CUDA's is not, so that a project's own definition is preferred and
// is no redefinition. Names that start with `hipbuild_` stand, in users' files, for names that HIP
// has with the wave's width; translate/warp.py lists them.
#pragma once

#include <hipbuild/warp/barriers.h>
#include <hipbuild/warp/lanes.h>
#include <hipbuild/warp/meetings.h>
#include <hipbuild/warp/reduce.h>
#include <hipbuild/warp/shuffle.h>
#include <hipbuild/warp/vote.h>
