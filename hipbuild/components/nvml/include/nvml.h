// NVML, on AMD SMI.
#ifndef __nvml_nvml_h__
#define __nvml_nvml_h__

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/time.h>

#include <hipbuild/aliases/nvml.h>

#endif
