// What nvcc's __nv_is_extended_*lambda* traits become; see translate/repairs/lambdas.py.
//
// HIPBUILD_LAMBDA goes in front of a lambda that has qualifiers. It leaves the lambda's type as it
// is, and defines a function of that type that gives the qualifiers.
#pragma once

#include <hipbuild/dialect/traits.h>

namespace hipbuild {
namespace lambdas {

enum : int { on_device = 1, on_host = 2, names_result = 4 };

constexpr bool starts(const char* text, const char* word) {
  return !*word || (*text == *word && starts(text + 1, word + 1));
}

constexpr int spaces(const char* text) {
  return !*text ? 0
                : starts(text, "(device)") * on_device | starts(text, "(host)") * on_host |
                      spaces(text + 1);
}

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wundefined-inline"
#pragma clang diagnostic ignored "-Wundefined-internal"

template <class Lambda>
struct Key {
  friend constexpr int qualifiers(Key);
};

template <class Lambda, int Qualifiers>
struct Entry {
  using type = Lambda;
  friend constexpr int qualifiers(Key<Lambda>) { return Qualifiers; }
};

template <class Lambda, int Qualifiers = qualifiers(Key<Lambda>())>
constexpr int of(int) {
  return Qualifiers;
}

template <class Other>
constexpr int of(long) {
  return 0;
}

#pragma clang diagnostic pop

template <class T, int Mask, int Wanted>
using Has =
    std::integral_constant<bool, (of<typename std::remove_cv<T>::type>(0) & Mask) == Wanted>;

template <class T>
using IsDevice = Has<T, on_device | on_host, on_device>;
template <class T>
using IsHostDevice = Has<T, on_device | on_host, on_device | on_host>;
template <class T>
using IsTyped = Has<T, on_device | on_host | names_result, on_device | names_result>;

template <int Qualifiers>
struct Mark {
  template <class Lambda>
  constexpr auto operator->*(Lambda lambda) const -> typename Entry<Lambda, Qualifiers>::type {
    return lambda;
  }
};

}  // namespace lambdas
}  // namespace hipbuild

#define HIPBUILD_SPELLING(...) #__VA_ARGS__
#define HIPBUILD_LAMBDA(has_arrow, ...)                                                   \
  ::hipbuild::lambdas::Mark<::hipbuild::lambdas::spaces(HIPBUILD_SPELLING(__VA_ARGS__)) | \
                            has_arrow* ::hipbuild::lambdas::names_result>()               \
          ->*

#define HIPBUILD_IS_DEVICE_LAMBDA(...) ::hipbuild::lambdas::IsDevice<__VA_ARGS__>::value
#define HIPBUILD_IS_HOST_DEVICE_LAMBDA(...) ::hipbuild::lambdas::IsHostDevice<__VA_ARGS__>::value
#define HIPBUILD_IS_TYPED_LAMBDA(...) ::hipbuild::lambdas::IsTyped<__VA_ARGS__>::value

// The error that these give is what has the lambdas marked.
#define __nv_is_extended_device_lambda_closure_type(...) ::hipbuild_lambdas_are_unmarked
#define __nv_is_extended_host_device_lambda_closure_type(...) ::hipbuild_lambdas_are_unmarked
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) \
  ::hipbuild_lambdas_are_unmarked
