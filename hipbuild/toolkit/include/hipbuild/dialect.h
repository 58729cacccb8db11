// The parts of the language that nvcc and HIP spell alike and treat differently.
#pragma once

#include <hipbuild/dialect/setup.h>

// A plain host compiler gets none of this from NVIDIA either, and projects define it there.
#ifdef __HIP__
#include <hipbuild/dialect/launch_bounds.h>
#include <hipbuild/dialect/math.h>
#include <hipbuild/dialect/repairs.h>
#endif
