// cuda::std::array, and span under every standard.
#pragma once

#include <hipbuild/libcu/base.h>

#include <iterator>

namespace cuda {
namespace std {

using ::std::get;

// The members that follow from data() and size().
#define HIPBUILD_SEQUENCE(element, ...)                                                      \
  HIPBUILD_CONSTEXPR element* begin() __VA_ARGS__ { return data(); }                         \
  HIPBUILD_CONSTEXPR element* end() __VA_ARGS__ { return data() + size(); }                  \
  HIPBUILD_CONSTEXPR ::std::reverse_iterator<element*> rbegin() __VA_ARGS__ {                \
    return ::std::reverse_iterator<element*>(end());                                         \
  }                                                                                          \
  HIPBUILD_CONSTEXPR ::std::reverse_iterator<element*> rend() __VA_ARGS__ {                  \
    return ::std::reverse_iterator<element*>(begin());                                       \
  }                                                                                          \
  HIPBUILD_CONSTEXPR element& front() __VA_ARGS__ { return data()[0]; }                      \
  HIPBUILD_CONSTEXPR element& back() __VA_ARGS__ { return data()[size() - 1]; }              \
  HIPBUILD_CONSTEXPR element& operator[](size_t index) __VA_ARGS__ { return data()[index]; } \
  HIPBUILD_CONSTEXPR element& at(size_t index) __VA_ARGS__ {                                 \
    if (index >= size()) __builtin_trap();                                                   \
    return data()[index];                                                                    \
  }

template <class T, size_t Size>
struct array {
  using value_type = T;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using reference = T&;
  using const_reference = const T&;
  using pointer = T*;
  using const_pointer = const T*;
  using iterator = T*;
  using const_iterator = const T*;

  constexpr size_t size() const { return Size; }
  constexpr size_t max_size() const { return Size; }
  constexpr bool empty() const { return Size == 0; }
  HIPBUILD_CONSTEXPR T* data() { return elements_; }
  constexpr const T* data() const { return elements_; }
  constexpr const T* cbegin() const { return data(); }
  constexpr const T* cend() const { return data() + Size; }
  HIPBUILD_SEQUENCE(T, )
  HIPBUILD_SEQUENCE(const T, const)

  HIPBUILD_CONSTEXPR void fill(const T& value) {
    for (T& element : *this) element = value;
  }
  HIPBUILD_CONSTEXPR void swap(array& other) { ::cuda::std::swap(elements_, other.elements_); }

  friend HIPBUILD_CONSTEXPR bool operator==(const array& a, const array& b) {
    for (size_t i = 0; i < Size; ++i) {
      if (!(a[i] == b[i])) return false;
    }
    return true;
  }
  friend HIPBUILD_CONSTEXPR bool operator<(const array& a, const array& b) {
    for (size_t i = 0; i < Size; ++i) {
      if (a[i] < b[i] || b[i] < a[i]) return a[i] < b[i];
    }
    return false;
  }
  friend constexpr bool operator!=(const array& a, const array& b) { return !(a == b); }
  friend constexpr bool operator>(const array& a, const array& b) { return b < a; }
  friend constexpr bool operator<=(const array& a, const array& b) { return !(b < a); }
  friend constexpr bool operator>=(const array& a, const array& b) { return !(a < b); }

  T elements_[Size ? Size : 1];
};

template <size_t Index, class T, size_t Size, hipbuild::If<(Index < Size)> = 0>
constexpr T& get(array<T, Size>& values) {
  return values.elements_[Index];
}

template <size_t Index, class T, size_t Size, hipbuild::If<(Index < Size)> = 0>
constexpr const T& get(const array<T, Size>& values) {
  return values.elements_[Index];
}

template <size_t Index, class T, size_t Size, hipbuild::If<(Index < Size)> = 0>
constexpr T&& get(array<T, Size>&& values) {
  return static_cast<T&&>(values.elements_[Index]);
}

constexpr size_t dynamic_extent = size_t(-1);

template <class T, size_t Extent = dynamic_extent>
class span {
  template <class U>
  using if_viewable = hipbuild::If<is_convertible<U (*)[], T (*)[]>::value>;

 public:
  using element_type = T;
  using value_type = typename remove_cv<T>::type;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using reference = T&;
  using pointer = T*;
  using iterator = T*;
  static constexpr size_t extent = Extent;

  constexpr span() : data_(nullptr), size_(0) {}
  constexpr span(T* first, size_t count) : data_(first), size_(count) {}
  template <class U, if_viewable<U> = 0>
  constexpr span(T* first, U* last) : data_(first), size_(last - first) {}
  template <size_t Size>
  constexpr span(T (&values)[Size]) : data_(values), size_(Size) {}
  template <class Range,
            if_viewable<typename remove_pointer<decltype(declval<Range&>().data())>::type> = 0>
  constexpr span(Range&& range) : data_(range.data()), size_(range.size()) {}

  constexpr T* data() const { return data_; }
  constexpr size_t size() const { return Extent == dynamic_extent ? size_ : Extent; }
  constexpr size_t size_bytes() const { return size() * sizeof(T); }
  constexpr bool empty() const { return size() == 0; }
  HIPBUILD_SEQUENCE(T, const)

  constexpr span<T> subspan(size_t offset, size_t count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }
  constexpr span<T> first(size_t count) const { return subspan(0, count); }
  constexpr span<T> last(size_t count) const { return subspan(size() - count); }

  template <size_t Offset, size_t Count = dynamic_extent>
  constexpr span<T, Count == dynamic_extent && Extent != dynamic_extent ? Extent - Offset : Count>
  subspan() const {
    return subspan(Offset, Count);
  }
  template <size_t Count>
  constexpr span<T, Count> first() const {
    return first(Count);
  }
  template <size_t Count>
  constexpr span<T, Count> last() const {
    return last(Count);
  }

 private:
  T* data_;
  size_t size_;
};

#undef HIPBUILD_SEQUENCE

#if __cplusplus >= 201703L
template <class T, class... Rest>
array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;
template <class T, class End>
span(T*, End) -> span<T>;
template <class Range>
span(Range&) -> span<remove_pointer_t<decltype(declval<Range&>().data())>>;
#endif

}  // namespace std
}  // namespace cuda

namespace std {

template <class T, size_t Size>
struct tuple_size<::cuda::std::array<T, Size>> : integral_constant<size_t, Size> {};

template <size_t Index, class T, size_t Size>
struct tuple_element<Index, ::cuda::std::array<T, Size>> {
  using type = T;
};

}  // namespace std
