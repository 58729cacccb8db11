// Sets up cuRAND's Mersenne twister, which works only with HIPBUILD_USE_HIPRAND.
#ifndef CURAND_MTGP32_HOST_H
#define CURAND_MTGP32_HOST_H

#include <curand_kernel.h>
#include <hipbuild/api/hiprand_kernel.h>
#include <hiprand/hiprand_mtgp32_host.h>
#include <rocrand/rocrand_mtgp32_11213.h>

#endif
