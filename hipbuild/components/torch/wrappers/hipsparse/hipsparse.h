// With CUDART_VERSION, which torch's headers never see in torch's own build for ROCm, hipSPARSE
// declares the functions and enums of its build for NVIDIA.
#pragma GCC system_header
#pragma push_macro("CUDART_VERSION")
#undef CUDART_VERSION
#include_next <hipsparse/hipsparse.h>
#pragma pop_macro("CUDART_VERSION")
