// cuBLASLt.
#pragma once

#include <cublas_api.h>
#include <hipbuild/aliases/cublaslt.h>
