// NVML.
#ifndef __nvml_nvml_h__
#define __nvml_nvml_h__

#include <hipbuild/aliases/nvml.h>

#endif
