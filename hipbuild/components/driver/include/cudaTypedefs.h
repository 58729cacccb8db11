// The types of pointers to the driver API's functions, in each of their versions.
#ifndef CUDATYPEDEFS_H
#define CUDATYPEDEFS_H

#include <cuda.h>
#include <hipbuild/aliases/driver_typedefs.h>

#endif
