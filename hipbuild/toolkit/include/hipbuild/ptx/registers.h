// Registers: the operands of an asm statement, those from `.reg`, and the special ones.
#pragma once

#include <hipbuild/ptx/types.h>

namespace hipbuild {
namespace ptx {

// A value widens by its own type's sign, as it does when PTX writes it to a wider register.
template <class T>
HIPBUILD_PTX unsigned long long extended(T value) {
  if constexpr (std::is_integral<T>::value) {
    return value;
  } else if constexpr (std::is_pointer<T>::value) {
    return reinterpret_cast<unsigned long long>(value);
  } else {
    return ptx::to_bits(value);
  }
}

template <class T, class Register>
HIPBUILD_PTX T get_register(Register source) {
  if constexpr (std::is_same<T, bool>::value) {
    return source != 0;
  } else {
    return ptx::from_bits<T>(ptx::extended(source));
  }
}

template <class Register, class T>
HIPBUILD_PTX void set_register(Register& target, T value) {
  if constexpr (std::is_pointer<Register>::value) {
    target = reinterpret_cast<Register>(ptx::extended(value));
  } else {
    target = ptx::get_register<Register>(ptx::extended(value));
  }
}

// Outputs are often other types seen through a cast, which nvcc does not punish.
template <class T>
struct Aliasing {
  typedef Unsigned<T> __attribute__((may_alias)) type;
};

// By reference, because an output often has no value yet, and clang assumes that arguments do.
template <class T>
HIPBUILD_PTX void copy_in(Unsigned<T>& target, const volatile T& output) {
  __builtin_memcpy(&target, const_cast<const T*>(&output), sizeof(T));
}

template <class T>
HIPBUILD_PTX void copy_out(T& output, Unsigned<T>& source) {
  using Alias = typename Aliasing<T>::type;
  if constexpr (std::is_volatile<T>::value) {
    *reinterpret_cast<volatile Alias*>(&output) = source;
  } else {
    *reinterpret_cast<Alias*>(&output) = source;
  }
}

HIPBUILD_PTX void clobber_memory() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

HIPBUILD_PTX unsigned thread_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// A register that passes between asm statements, even in different functions. Shared memory is the
// only place with a name that they can agree on. The optimiser normally forwards each write to its
// reads and then drops the array; a type of its own tells it that nothing else overwrites it.
template <class T, unsigned long long Key>
static HIPBUILD_PTX T& lasting_register() {
  struct Slot {
    T value;
  };
  __shared__ Slot slots[1024];
  return slots[thread_in_block()].value;
}

template <class T, Modifier...>
HIPBUILD_PTX T op_mov(T a) {
  return a;
}

template <class T, Modifier... M>
HIPBUILD_PTX Pack<T, vector_length<M...>()> op_mov_vector(Pack<T, vector_length<M...>()> a) {
  return a;
}

template <class T, class Part, int N>
HIPBUILD_PTX T op_pack(Pack<Part, N> parts) {
  return __builtin_bit_cast(T, parts);
}

template <class T>
HIPBUILD_PTX Pack<Word<sizeof(T) / 2>, 2> op_halves(T a) {
  return __builtin_bit_cast(Pack<Word<sizeof(T) / 2>, 2>, a);
}

template <class T>
HIPBUILD_PTX Pack<Word<sizeof(T) / 4>, 4> op_quarters(T a) {
  return __builtin_bit_cast(Pack<Word<sizeof(T) / 4>, 4>, a);
}

HIPBUILD_PTX unsigned long long special_clock64() { return ::clock64(); }
HIPBUILD_PTX unsigned special_clock() { return special_clock64(); }
HIPBUILD_PTX unsigned special_clock_hi() { return special_clock64() >> 32; }

HIPBUILD_PTX unsigned long long special_globaltimer() {
#if defined(__gfx900__) || defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__)
  constexpr int nanoseconds_per_tick = 40;
#else
  constexpr int nanoseconds_per_tick = 10;
#endif
#if HIP_VERSION >= 50300000
  return ::wall_clock64() * nanoseconds_per_tick;
#else
  return __builtin_amdgcn_s_memrealtime() * nanoseconds_per_tick;
#endif
}

HIPBUILD_PTX unsigned special_globaltimer_lo() { return special_globaltimer(); }
HIPBUILD_PTX unsigned special_globaltimer_hi() { return special_globaltimer() >> 32; }

HIPBUILD_PTX unsigned special_total_smem_size() {
  constexpr int group_segment_size = 7;  // a word of hsa_kernel_dispatch_packet_t
  return ((const unsigned*)__builtin_amdgcn_dispatch_ptr())[group_segment_size];
}

HIPBUILD_PTX unsigned special_dynamic_smem_size() {
  return special_total_smem_size() - __builtin_amdgcn_groupstaticsize();
}

}  // namespace ptx
}  // namespace hipbuild
