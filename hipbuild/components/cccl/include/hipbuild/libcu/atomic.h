// cuda::atomic and cuda::atomic_ref, with one layout for kernels and host compilers.
#pragma once

#include <hipbuild/libcu/scope.h>

// The builtin `name`, within `Scope` where the compiler knows of scopes.
#ifdef __HIP_DEVICE_COMPILE__
#define HIPBUILD_ATOMIC(name, suffix, ...) __hip_atomic_##name(__VA_ARGS__, memory_scope(Scope))
#else
#define HIPBUILD_ATOMIC(name, suffix, ...) __atomic_##name##suffix(__VA_ARGS__)
#endif

namespace hipbuild {

template <size_t Size>
struct atomic_word {
  static_assert(Size <= 8, "an atomic object on an AMD GPU holds at most 8 bytes");
  using type = uint64_t;
};
template <>
struct atomic_word<1> {
  using type = uint8_t;
};
template <>
struct atomic_word<2> {
  using type = uint16_t;
};
template <>
struct atomic_word<4> {
  using type = uint32_t;
};

// Every operation, on the object at `Derived::address()`.
template <class Derived, class T, cuda::thread_scope Scope>
class atomic_operations {
  using order = std::memory_order;
  static constexpr order strongest = std::memory_order_seq_cst;
  static_assert((sizeof(T) & (sizeof(T) - 1)) == 0, "an atomic's size must be a power of two");
  typedef typename atomic_word<sizeof(T)>::type __attribute__((may_alias)) word;

 public:
  using value_type = T;
  using difference_type = typename std::conditional<std::is_pointer<T>::value, ptrdiff_t, T>::type;
  static constexpr bool is_always_lock_free = true;
  static constexpr size_t required_alignment = sizeof(T);

  constexpr bool is_lock_free() const { return true; }

  __host__ __device__ T load(order how = strongest) const {
    return unpack(HIPBUILD_ATOMIC(load, _n, bits(), int(how)));
  }
  __host__ __device__ operator T() const { return load(); }
  __host__ __device__ void store(T value, order how = strongest) const {
    HIPBUILD_ATOMIC(store, _n, bits(), pack(value), int(how));
  }
  __host__ __device__ T exchange(T value, order how = strongest) const {
    return unpack(HIPBUILD_ATOMIC(exchange, _n, bits(), pack(value), int(how)));
  }

  __host__ __device__ bool compare_exchange_strong(T& expected, T desired, order success,
                                                   order failure) const {
    word seen = pack(expected);
#ifdef __HIP_DEVICE_COMPILE__
    bool done = __hip_atomic_compare_exchange_strong(bits(), &seen, pack(desired), int(success),
                                                     int(failure), memory_scope(Scope));
#else
    bool done = __atomic_compare_exchange_n(bits(), &seen, pack(desired), false, int(success),
                                            int(failure));
#endif
    if (!done) expected = unpack(seen);
    return done;
  }
  __host__ __device__ bool compare_exchange_strong(T& expected, T desired,
                                                   order how = strongest) const {
    order failure = how == std::memory_order_acq_rel   ? std::memory_order_acquire
                    : how == std::memory_order_release ? std::memory_order_relaxed
                                                       : how;
    return compare_exchange_strong(expected, desired, how, failure);
  }
  template <class... Orders>
  __host__ __device__ bool compare_exchange_weak(T& expected, T desired, Orders... how) const {
    return compare_exchange_strong(expected, desired, how...);
  }

  __host__ __device__ T fetch_add(difference_type value, order how = strongest) const {
    return add(address(), value, how);
  }
  __host__ __device__ T fetch_sub(difference_type value, order how = strongest) const {
    return add(address(), -value, how);
  }
  __host__ __device__ T fetch_and(T value, order how = strongest) const {
    return HIPBUILD_ATOMIC(fetch_and, , address(), value, int(how));
  }
  __host__ __device__ T fetch_or(T value, order how = strongest) const {
    return HIPBUILD_ATOMIC(fetch_or, , address(), value, int(how));
  }
  __host__ __device__ T fetch_xor(T value, order how = strongest) const {
    return HIPBUILD_ATOMIC(fetch_xor, , address(), value, int(how));
  }
  __host__ __device__ T fetch_min(T value, order how = strongest) const {
#ifdef __HIP_DEVICE_COMPILE__
    if constexpr (std::is_integral<T>::value) {
      return HIPBUILD_ATOMIC(fetch_min, , address(), value, int(how));
    }
#endif
    return update([value](T old) { return value < old ? value : old; }, how);
  }
  __host__ __device__ T fetch_max(T value, order how = strongest) const {
#ifdef __HIP_DEVICE_COMPILE__
    if constexpr (std::is_integral<T>::value) {
      return HIPBUILD_ATOMIC(fetch_max, , address(), value, int(how));
    }
#endif
    return update([value](T old) { return old < value ? value : old; }, how);
  }

  __host__ __device__ T operator++(int) const { return fetch_add(1); }
  __host__ __device__ T operator--(int) const { return fetch_sub(1); }
  __host__ __device__ T operator++() const { return *this += 1; }
  __host__ __device__ T operator--() const { return *this -= 1; }
  __host__ __device__ T operator+=(difference_type value) const { return fetch_add(value) + value; }
  __host__ __device__ T operator-=(difference_type value) const { return fetch_sub(value) - value; }
  __host__ __device__ T operator&=(T value) const { return fetch_and(value) & value; }
  __host__ __device__ T operator|=(T value) const { return fetch_or(value) | value; }
  __host__ __device__ T operator^=(T value) const { return fetch_xor(value) ^ value; }

  // Waiting is polling, so there is nobody to notify.
  __host__ __device__ void wait(T old, order how = strongest) const {
    reconverge();
    while (pack(load(how)) == pack(old)) pause();
  }
  __host__ __device__ void notify_one() const {}
  __host__ __device__ void notify_all() const {}

 private:
  __host__ __device__ T* address() const { return static_cast<const Derived*>(this)->address(); }
  __host__ __device__ word* bits() const { return reinterpret_cast<word*>(address()); }
  static __host__ __device__ word pack(T value) { return __builtin_bit_cast(word, value); }
  static __host__ __device__ T unpack(word value) { return __builtin_bit_cast(T, value); }

  template <class Function>
  __host__ __device__ T update(Function function, order how) const {
    T old = load(std::memory_order_relaxed);
    while (!compare_exchange_strong(old, function(old), how)) {
    }
    return old;
  }

  template <class U, If<std::is_integral<U>::value> = 0>
  __host__ __device__ T add(U*, T value, order how) const {
    return HIPBUILD_ATOMIC(fetch_add, , bits(), word(value), int(how));
  }
  template <class U>
  __host__ __device__ T add(U**, ptrdiff_t count, order how) const {
    return unpack(HIPBUILD_ATOMIC(fetch_add, , bits(), word(count * sizeof(U)), int(how)));
  }
  template <class U, If<!std::is_integral<U>::value && !std::is_pointer<U>::value> = 0>
  __host__ __device__ T add(U* target, T value, order how) const {
#ifdef __HIP_DEVICE_COMPILE__
    if constexpr (std::is_floating_point<T>::value) {
      return HIPBUILD_ATOMIC(fetch_add, , target, value, int(how));
    }
#endif
    return update([value](T old) -> T { return old + value; }, how);
  }
};

}  // namespace hipbuild

#undef HIPBUILD_ATOMIC

namespace cuda {

template <class T, thread_scope Scope = thread_scope_system>
class atomic : public hipbuild::atomic_operations<atomic<T, Scope>, T, Scope> {
 public:
  atomic() = default;
  constexpr atomic(T value) : value_(value) {}
  atomic(const atomic&) = delete;
  atomic& operator=(const atomic&) = delete;
  __host__ __device__ T operator=(T value) { return this->store(value), value; }

 private:
  friend hipbuild::atomic_operations<atomic, T, Scope>;
  __host__ __device__ T* address() const { return __builtin_addressof(value_); }

  alignas(sizeof(T)) mutable T value_;
};

template <class T, thread_scope Scope = thread_scope_system>
class atomic_ref : public hipbuild::atomic_operations<atomic_ref<T, Scope>,
                                                      typename ::std::remove_cv<T>::type, Scope> {
  using plain = typename ::std::remove_cv<T>::type;

 public:
  constexpr explicit atomic_ref(T& target) : target_(__builtin_addressof(target)) {}
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;
  __host__ __device__ plain operator=(plain value) const { return this->store(value), value; }

 private:
  friend hipbuild::atomic_operations<atomic_ref, plain, Scope>;
  __host__ __device__ plain* address() const { return const_cast<plain*>(target_); }

  T* target_;
};

namespace std {

using ::cuda::atomic;
using ::cuda::atomic_ref;

using atomic_bool = atomic<bool>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;
using atomic_long = atomic<long>;
using atomic_ulong = atomic<unsigned long>;
using atomic_llong = atomic<long long>;
using atomic_ullong = atomic<unsigned long long>;
using atomic_int32_t = atomic<int32_t>;
using atomic_uint32_t = atomic<uint32_t>;
using atomic_int64_t = atomic<int64_t>;
using atomic_uint64_t = atomic<uint64_t>;
using atomic_size_t = atomic<size_t>;

class atomic_flag {
 public:
  atomic_flag() = default;
  constexpr atomic_flag(bool set) : set_(set) {}

  __host__ __device__ bool test(memory_order how = memory_order_seq_cst) const {
    return set_.load(how);
  }
  __host__ __device__ bool test_and_set(memory_order how = memory_order_seq_cst) {
    return set_.exchange(1, how);
  }
  __host__ __device__ void clear(memory_order how = memory_order_seq_cst) { set_.store(0, how); }

 private:
  atomic<unsigned> set_;
};

}  // namespace std
}  // namespace cuda
