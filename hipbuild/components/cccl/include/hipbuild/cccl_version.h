// The version that goes with ROCm's Thrust and CUB. Code picks their features by it, so it must not
// be that of the newer libcu++ beside them, whose header is kept out by its guard.
#pragma once

#define __CCCL_VERSION_H
#undef CCCL_VERSION
#undef CCCL_MAJOR_VERSION
#undef CCCL_MINOR_VERSION
#undef CCCL_PATCH_VERSION
#define CCCL_VERSION 2003002
#define CCCL_MAJOR_VERSION 2
#define CCCL_MINOR_VERSION 3
#define CCCL_PATCH_VERSION 2
