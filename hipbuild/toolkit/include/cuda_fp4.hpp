// The definitions are all in the main header.
#pragma once

#include <cuda_fp4.h>
