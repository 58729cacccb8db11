// Registers: the operands of an asm statement, those from `.reg`, and the special ones.
#pragma once

#include <hipbuild/api/base.h>
#include <hipbuild/capabilities.h>
#include <hipbuild/ptx/types.h>
#include <hipbuild/warp.h>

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

// Operands may be uninitialised, such as that of a lane which only receives in a shuffle.
template <class T>
HIPBUILD_PTX auto input_value(T value) -> decltype(+value) {
  return +value;
}

// Outputs are often other types seen through a cast, which nvcc does not punish.
template <class T>
struct Aliasing {
  typedef Unsigned<T> __attribute__((may_alias)) type;
};

template <class T>
HIPBUILD_PTX Unsigned<T> copy_in(const T& output) {
  return input_value(*(const typename Aliasing<T>::type*)&output);
}

template <class T>
HIPBUILD_PTX void copy_out(T& output, Unsigned<T> value) {
  using Alias = typename Aliasing<T>::type;
  if constexpr (std::is_volatile<T>::value) {
    *reinterpret_cast<volatile Alias*>(&output) = value;
  } else {
    *reinterpret_cast<Alias*>(&output) = value;
  }
}

HIPBUILD_PTX void clobber_memory() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

HIPBUILD_PTX unsigned thread_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// Only what is private to a file can be optimised away. Unoptimised, the halves of a carry chain
// are inline functions that the linker may take from different files.
#ifdef __OPTIMIZE__
#define HIPBUILD_PTX_LASTING static HIPBUILD_PTX
#else
#define HIPBUILD_PTX_LASTING HIPBUILD_PTX
#endif

// A register that passes between asm statements, even in different functions. Shared memory is the
// only place with a name that they can agree on. The optimiser normally forwards each write to its
// reads and then drops the array.
template <class T, unsigned long long Key>
HIPBUILD_PTX_LASTING T& lasting_register() {
  __shared__ T slots[1024];
  return slots[thread_in_block()];
}

// Rewritten code may be in a macro, so it uses no short names, which could be parameters of that.
template <class T, class... Rest>
HIPBUILD_PTX Pack<T, 1 + sizeof...(Rest)> vector_operand(T first, Rest... rest) {
  return {{first, rest...}};
}

template <int Index, class T, int N>
HIPBUILD_PTX T result_part(Pack<T, N> result) {
  return result.at[Index];
}

template <int Index, class T>
HIPBUILD_PTX typename std::conditional<Index == 0, T, bool>::type result_part(Flagged<T> result) {
  return Index == 0 ? result.value : result.flag;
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

#define HIPBUILD_PTX_AXES(name, variable)                           \
  HIPBUILD_PTX unsigned special_##name##_x() { return variable.x; } \
  HIPBUILD_PTX unsigned special_##name##_y() { return variable.y; } \
  HIPBUILD_PTX unsigned special_##name##_z() { return variable.z; }

HIPBUILD_PTX_AXES(tid, threadIdx)
HIPBUILD_PTX_AXES(ntid, blockDim)
HIPBUILD_PTX_AXES(ctaid, blockIdx)
HIPBUILD_PTX_AXES(nctaid, gridDim)

#undef HIPBUILD_PTX_AXES

HIPBUILD_PTX unsigned long long special_clock64() { return ::clock64(); }
HIPBUILD_PTX unsigned special_clock() { return special_clock64(); }
HIPBUILD_PTX unsigned special_clock_hi() { return special_clock64() >> 32; }

HIPBUILD_PTX unsigned long long special_globaltimer() {
#if HIP_VERSION >= 50300000
  return ::wall_clock64() * HIPBUILD_GPU_NANOSECONDS_PER_TICK;
#else  // Every GPU that such a ROCm knows has this instruction.
  return __builtin_amdgcn_s_memrealtime() * HIPBUILD_GPU_NANOSECONDS_PER_TICK;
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
