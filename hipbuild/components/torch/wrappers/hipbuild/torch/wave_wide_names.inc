// Moves torch's wave-wide helpers aside while a header that defines some is read. Include it before
// and after that header, which must not itself include another of them.
#ifndef HIPBUILD_TORCH_HELPERS_ASIDE
#define HIPBUILD_TORCH_HELPERS_ASIDE
#pragma push_macro("ACTIVE_MASK")
#undef ACTIVE_MASK
#define ACTIVE_MASK hipbuild_wave_ACTIVE_MASK
#pragma push_macro("WARP_BALLOT")
#undef WARP_BALLOT
#define WARP_BALLOT hipbuild_wave_WARP_BALLOT
#pragma push_macro("WARP_SHFL")
#undef WARP_SHFL
#define WARP_SHFL hipbuild_wave_WARP_SHFL
#pragma push_macro("WARP_SHFL_DOWN")
#undef WARP_SHFL_DOWN
#define WARP_SHFL_DOWN hipbuild_wave_WARP_SHFL_DOWN
#pragma push_macro("WARP_SHFL_UP")
#undef WARP_SHFL_UP
#define WARP_SHFL_UP hipbuild_wave_WARP_SHFL_UP
#pragma push_macro("WARP_SHFL_XOR")
#undef WARP_SHFL_XOR
#define WARP_SHFL_XOR hipbuild_wave_WARP_SHFL_XOR
#pragma push_macro("WARP_SYNC")
#undef WARP_SYNC
#define WARP_SYNC hipbuild_wave_WARP_SYNC
#pragma push_macro("getLaneId")
#undef getLaneId
#define getLaneId hipbuild_wave_getLaneId
#pragma push_macro("getLaneMaskGe")
#undef getLaneMaskGe
#define getLaneMaskGe hipbuild_wave_getLaneMaskGe
#pragma push_macro("getLaneMaskGt")
#undef getLaneMaskGt
#define getLaneMaskGt hipbuild_wave_getLaneMaskGt
#pragma push_macro("getLaneMaskLe")
#undef getLaneMaskLe
#define getLaneMaskLe hipbuild_wave_getLaneMaskLe
#pragma push_macro("getLaneMaskLt")
#undef getLaneMaskLt
#define getLaneMaskLt hipbuild_wave_getLaneMaskLt
#pragma push_macro("opportunistic_fastAtomicAdd")
#undef opportunistic_fastAtomicAdd
#define opportunistic_fastAtomicAdd hipbuild_wave_opportunistic_fastAtomicAdd
#else
#undef HIPBUILD_TORCH_HELPERS_ASIDE
#pragma pop_macro("ACTIVE_MASK")
#pragma pop_macro("WARP_BALLOT")
#pragma pop_macro("WARP_SHFL")
#pragma pop_macro("WARP_SHFL_DOWN")
#pragma pop_macro("WARP_SHFL_UP")
#pragma pop_macro("WARP_SHFL_XOR")
#pragma pop_macro("WARP_SYNC")
#pragma pop_macro("getLaneId")
#pragma pop_macro("getLaneMaskGe")
#pragma pop_macro("getLaneMaskGt")
#pragma pop_macro("getLaneMaskLe")
#pragma pop_macro("getLaneMaskLt")
#pragma pop_macro("opportunistic_fastAtomicAdd")
#endif
