// The CUB of CUDA 12.4, whose interface hipCUB has in ROCm 6 and 7.
#pragma once

#define CUB_VERSION 200302
#define CUB_MAJOR_VERSION 2
#define CUB_MINOR_VERSION 3
#define CUB_SUBMINOR_VERSION 2
#define CUB_PATCH_NUMBER 0
