// The part of GoogleTest that gpuNUFFT's tests use, in a form that conftest.py can call.
#pragma once

#include <cmath>
#include <cstdio>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace testing {

class Test {
 public:
  virtual ~Test() = default;
  static void SetUpTestCase() {}
  virtual void SetUp() {}
  virtual void TearDown() {}
};

inline int failures;
inline std::string first_failure;

template <class A, class B>
void expect(bool holds, A a, B b, const char* text, int line) {
  if (holds) return;
  std::ostringstream message;
  message << "line " << line << ": " << text << " with " << a << " and " << b;
  if (!failures++) first_failure = message.str();
  if (failures <= 50) std::cout << message.str() << std::endl;
}

// Returns nothing if every expectation held.
template <class Case>
const char* run() {
  failures = 0;
  Case().run();
  if (!failures) return nullptr;
  first_failure += ", the first of " + std::to_string(failures);
  return first_failure.c_str();
}

}  // namespace testing

#define DEFINE_TEST(Case, Base)                                        \
  struct Case : Base {                                                 \
    void body();                                                       \
    void run() { SetUpTestCase(), SetUp(), body(), TearDown(); }       \
  };                                                                   \
  extern "C" const char* run_##Case() { return testing::run<Case>(); } \
  void Case::body()
#define TEST(suite, name) DEFINE_TEST(suite##_##name, testing::Test)
#define TEST_F(suite, name) DEFINE_TEST(suite##_##name, suite)

#define EXPECT_THAT_(first, second, condition, text) \
  [&](auto a_, auto b_) { testing::expect(condition, a_, b_, text, __LINE__); }(first, second)
#define EXPECT_EQ(a, b) EXPECT_THAT_(a, b, a_ == b_, #a " == " #b)
#define EXPECT_LT(a, b) EXPECT_THAT_(a, b, a_ < b_, #a " < " #b)
#define EXPECT_TRUE(a) EXPECT_EQ(bool(a), true)
#define EXPECT_NEAR(a, b, error) \
  EXPECT_THAT_(a, b, std::fabs(double(a_) - double(b_)) <= (error), #a " near " #b)
