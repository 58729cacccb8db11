// Kernels for host.cpp to load.
#define KERNEL extern "C" __attribute__((global)) void

__attribute__((device)) int scale = 2;

// Copies 16 bytes a lane between buffers that end before the lanes do.
KERNEL copy_through_buffers(int* to, int to_bytes, int* from, int from_bytes) {
#ifdef __GFX9__
  constexpr int kFlags = 0x00020000;
#else
  constexpr int kFlags = 0x31004000;
#endif
  const int offset = 16 * __builtin_amdgcn_workitem_id_x();
  const auto source = __builtin_amdgcn_make_buffer_rsrc(from, 0, from_bytes, kFlags);
  const auto destination = __builtin_amdgcn_make_buffer_rsrc(to, 0, to_bytes, kFlags);
  const auto words = __builtin_amdgcn_raw_buffer_load_b128(source, offset, 0, 0);
  __builtin_amdgcn_raw_buffer_store_b128(words * unsigned(scale), destination, offset, 0, 0);
}

// Long enough to be dealt to several of the host's threads.
KERNEL count_up(int* total) {
  for (int i = 0; i < 200; ++i) {
    __atomic_fetch_add(total + __builtin_amdgcn_workitem_id_x() % 2, 1, __ATOMIC_RELAXED);
  }
}

KERNEL four_instructions() {
  asm volatile("v_mov_b32 v1, 0\nds_swizzle_b32 v1, v1\ns_nop 0" ::: "v1");
}
