// CUDA's maths functions against the error bounds of its programming guide. The reference is the C
// library in long double. An argument sets the number of samples for each function.
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <vector>

using Real = long double;
constexpr Real PI = 3.141592653589793238462643383279502884L;

namespace exact {

Real sin_half_turns(Real x, int quarters) {
  int quadrant = 0;
  Real angle = remquol(x, 0.5L, &quadrant) * PI;
  quadrant += quarters;
  Real value = quadrant & 1 ? cosl(angle) : sinl(angle);
  return value == 0 ? (quarters ? 0 : copysignl(0, x)) : quadrant & 2 ? -value : value;
}

Real erfcx(Real x) {
  if (x < 50) return expl(x * x) * (1 + (x > -200 ? fmal(x, x, -(x * x)) : 0)) * erfcl(x);
  Real sum = 1;
  for (int k = 12; k > 0; --k) sum = 1 - (k - 0.5L) / (x * x) * sum;
  return sum / (x * sqrtl(PI));
}

// The x >= 0 at which `is_beyond` becomes true.
template <class Predicate>
Real bisect(Predicate is_beyond) {
  Real low = ldexpl(1, -1100), high = 30;
  for (int step = 0; step < 80; ++step) {
    Real middle = sqrtl(low * high);
    (is_beyond(middle) ? high : low) = middle;
  }
  return high;
}

Real erfcinv(Real y);

Real erfinv(Real y) {
  if (!(fabsl(y) <= 0.5)) return copysignl(erfcinv(1 - fabsl(y)), y);
  return y == 0 ? y : copysignl(bisect([=](Real x) { return erfl(x) > fabsl(y); }), y);
}

Real erfcinv(Real y) {
  if (!(y >= 0 && y <= 2)) return NAN;
  if (y > 1.5) return -erfcinv(2 - y);
  if (y >= 0.5) return erfinv(1 - y);
  return y == 0 ? INFINITY : bisect([=](Real x) { return erfcl(x) < y; });
}

// The last factor makes up for the rounding of the argument, which the tail magnifies.
Real normcdf(Real x) {
  Real z = -x / sqrtl(2);
  return erfcl(z) / 2 *
         (x < 0 && x > -50 ? 1 + fmal(z, z, -x * x / 2) - fmal(x, x, -x * x) / 2 : 1);
}

Real bessel_i(int order, Real x) {
  if (fabsl(x) > 800) return order ? x * INFINITY : INFINITY;
  Real term = order ? x / 2 : 1, sum = term;
  for (int k = 1; k < 900; ++k) sum += term *= x * x / 4 / k / (k + order);
  return sum;
}

Real length(Real a, Real b, Real c, Real d = 0) { return hypotl(hypotl(a, b), hypotl(c, d)); }
Real saturated(Real x) { return x != x ? LLONG_MIN : fminl(fmaxl(x, LLONG_MIN), 0x1p63); }
Real exponent(Real x) { return x != x || x == 0 ? INT_MIN : fminl(logbl(x), INT_MAX); }

template <class T>
Real quotient_bits(T a, T b) {
  int quotient = 0;
  return std::isnan(std::remquo(a, b, &quotient)) ? 0 : quotient % 8;
}

}  // namespace exact

struct Row {
  double a, b, c, d;
  int n;
  double result;
};

// An error is allowed if it is within either of these.
struct Bound {
  double ulps, absolute;
  Bound(double ulps, double absolute = 0) : ulps(ulps), absolute(absolute) {}
};
const Bound OPEN(-1);

int samples = 256;

template <class T>
std::vector<Row> arguments() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> edges = {0, 1, 2, 3, 0.5, 2.5, 1 - Limits::epsilon() / 2, 1 + Limits::epsilon()};
  edges.insert(edges.end(), {Limits::denorm_min(), Limits::min(), Limits::max(), INFINITY, NAN});
  for (size_t i = 0, count = edges.size(); i < count; ++i) edges.push_back(-edges[i]);
  const int orders[] = {0, 1, 2, 3, 12, 20, 128, -1};

  std::mt19937_64 random(1);
  auto uniform = [&] { return ldexp(double(random() >> 11), -52) - 1; };
  auto draw = [&](int kind) -> T {
    const double spans[] = {1, 2, 8, 30, 110, 760};
    if (kind < 6) return spans[kind] * uniform();
    return ldexp(uniform(), uniform() * (kind == 6 ? 70 : Limits::max_exponent + Limits::digits));
  };
  std::vector<Row> rows;
  for (T a : edges) {
    for (T b : edges) rows.push_back({a, b, b, a, orders[random() % 8]});
  }
  for (int i = 0; i < samples; ++i) {
    int kind = i % 8, other = i % 3 ? kind : random() % 8;
    rows.push_back({draw(kind), draw(other), draw(other), draw(kind), orders[random() % 8]});
  }
  return rows;
}

// How far `result` is from the correctly rounded value, in units of its last place.
template <class T>
Real ulps(Real result, Real wanted) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(result) || std::isnan(wanted)) {
    return std::isnan(result) == std::isnan(wanted) ? 0 : INFINITY;
  }
  if (wanted == 0 && result == 0)
    return std::signbit(result) == std::signbit(wanted) ? 0 : INFINITY;
  if (result == wanted || result == T(wanted)) return 0;
  if (wanted == 0 || std::isinf(wanted)) return INFINITY;
  auto limited = [](Real x) { return std::isinf(x) ? copysignl(Limits::max(), x) : x; };
  Real rounded = limited(T(wanted));
  int exponent = ilogbl(fmaxl(fabsl(rounded), Limits::min()));
  return ldexpl(fabsl(limited(result) - rounded), Limits::digits - 1 - exponent);
}

template <class T, class Function>
__global__ void apply(Row* rows, int count, Function function) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  Row& row = rows[index];
  T vector[] = {T(row.a), T(row.b), T(row.c), T(row.d)};
  row.result = function(vector[0], vector[1], vector[2], vector[3], row.n, vector, T(), 0);
}

template <class T, class Function, class Reference, class Allowed>
void check(const char* name, Function function, Reference reference, Allowed allowed) {
  static const std::vector<Row> inputs = arguments<T>();
  Row *rows, *worst = nullptr;
  cudaMallocManaged(&rows, inputs.size() * sizeof(Row));
  std::copy(inputs.begin(), inputs.end(), rows);
  apply<T><<<inputs.size() / 64 + 1, 64>>>(rows, inputs.size(), function);
  cudaDeviceSynchronize();
  Real largest = 0, expected = 0;
  int failures = 0;
  for (Row* row = rows; row < rows + inputs.size(); ++row) {
    Bound bound = allowed(row->a, row->b, row->n);
    if (bound.ulps < 0) continue;
    Real wanted = reference(row->a, row->b, row->c, row->d, row->n);
    Real error = ulps<T>(row->result, wanted);
    if (error <= bound.ulps || fabsl(row->result - wanted) < bound.absolute) continue;
    ++failures;
    if (error > largest) largest = error, expected = wanted, worst = row;
  }
  if (worst) {
    printf(
        "%s, %zu bytes: %d wrong, by up to %.3Lg ulp: a=%.17g b=%.17g n=%d gives %.17g, not "
        "%.17Lg\n",
        name, sizeof(T), failures, largest, worst->a, worst->b, worst->n, worst->result, expected);
  }
  cudaFree(rows);
}

// `call` sees the arguments a to d, the same as the array v, the integer n, and the variables t and
// i.
#define CHECK(Type, call, reference, bound)                                                  \
  {                                                                                          \
    using T = Type;                                                                          \
    check<T>(                                                                                \
        #call,                                                                               \
        [] __device__(T a, T b, T c, T d, int n, T* v, T t, int i) { return double(call); }, \
        [](Real a, Real b, Real c, Real d, int n) -> Real { return reference; },             \
        [](double a, double b, int n) -> Bound { return bound; });                           \
  }
#define BOTH(name, arguments, reference, for_float, for_double) \
  CHECK(float, name##f arguments, reference, for_float)         \
  CHECK(double, name arguments, reference, for_double)
#define LIBC(name, arguments, for_float, for_double) \
  BOTH(name, arguments, name##l arguments, for_float, for_double)
#define OVERLOADED(call, reference, for_float, for_double) \
  CHECK(float, call, reference, for_float) CHECK(double, call, reference, for_double)

void elementary() {
  OVERLOADED(sqrt(a), std::sqrt(T(a)), 0, 0)
  LIBC(cbrt, (a), 1, 1)
  BOTH(rsqrt, (a), 1 / sqrtl(a), 2, 1)
  BOTH(rcbrt, (a), 1 / cbrtl(a), 1, 1)
  LIBC(exp, (a), 2, 1)
  LIBC(exp2, (a), 2, 1)
  LIBC(exp10, (a), 2, 1)
  LIBC(expm1, (a), 1, 1)
  LIBC(log, (a), 1, 1)
  LIBC(log2, (a), 1, 1)
  LIBC(log10, (a), 2, 1)
  LIBC(log1p, (a), 1, 1)
  LIBC(pow, (a, b), 4, 2)
  CHECK(double, pow(a, n), powl(a, n), 2)
  CHECK(double, std::pow(float(a), n), powl(float(a), n), 2)
  CHECK(double, pow(float(a), 2), powl(float(a), 2), 2)
  LIBC(sin, (a), 2, 2)
  LIBC(cos, (a), 2, 2)
  LIBC(tan, (a), 4, 2)
  BOTH(sinpi, (a), exact::sin_half_turns(a, 0), 1, 2)
  BOTH(cospi, (a), exact::sin_half_turns(a, 1), 1, 2)
  OVERLOADED((sincos(a, v, &t), n & 1 ? t : *v), n & 1 ? cosl(a) : sinl(a), 2, 2)
  OVERLOADED((sincospi(a, v, &t), v[1] = t, v[n & 1]), exact::sin_half_turns(a, n & 1), 1, 2)
  LIBC(asin, (a), 2, 2)
  LIBC(acos, (a), 2, 2)
  LIBC(atan, (a), 2, 2)
  LIBC(atan2, (a, b), 3, 2)
  LIBC(sinh, (a), 3, 2)
  LIBC(cosh, (a), 2, 1)
  LIBC(tanh, (a), 2, 1)
  LIBC(asinh, (a), 3, 3)
  LIBC(acosh, (a), 4, 3)
  LIBC(atanh, (a), 3, 2)
}

void lengths() {
  LIBC(hypot, (a, b), 3, 2)
  BOTH(rhypot, (a, b), 1 / hypotl(a, b), 2, 1)
  BOTH(norm3d, (a, b, c), exact::length(a, b, c), 3, 2)
  BOTH(rnorm3d, (a, b, c), 1 / exact::length(a, b, c), 2, 1)
  BOTH(norm4d, (a, b, c, d), exact::length(a, b, c, d), 3, 2)
  BOTH(rnorm4d, (a, b, c, d), 1 / exact::length(a, b, c, d), 2, 1)
  // The guide has no bound for these.
  BOTH(norm, (4, v), exact::length(a, b, c, d), 3, 3)
  BOTH(rnorm, (4, v), 1 / exact::length(a, b, c, d), 3, 3)
}

void special() {
  LIBC(erf, (a), 2, 2)
  LIBC(erfc, (a), 4, 5)
  BOTH(erfinv, (a), exact::erfinv(a), 2, 5)
  BOTH(erfcinv, (a), exact::erfcinv(a), 4, 6)
  BOTH(erfcx, (a), exact::erfcx(a), 4, 4)
  BOTH(normcdf, (a), exact::normcdf(a), 5, 5)
  BOTH(normcdfinv, (a), 0 - sqrtl(2) * exact::erfcinv(2 * a), 5, 8)
  LIBC(lgamma, (a), a > -10.001 && a < -2.264 ? Bound(6, 1e-5) : 6,
       a > -23.0001 && a < -2.2637 ? Bound(4, 1e-13) : 4)
  LIBC(tgamma, (a), 5, 10)
#define BESSEL(name) \
  LIBC(name, (a), Bound(9, fabs(a) < 8 ? 0 : 2.2e-6), Bound(7, fabs(a) < 8 ? 0 : 5e-12))
  BESSEL(j0)
  BESSEL(j1) BESSEL(y0) BESSEL(y1)
      // The guide's bounds are absolute, which says nothing about small values of J or large ones
      // of Y.
      BOTH(jn, (n, a), n < 0 ? NAN : jnl(n, a), Bound(9, fabs(a) < n ? 0 : 2.2e-6),
           Bound(200, fabs(a) < n ? 0 : 5e-12))
          BOTH(yn, (n, a), n < 0 ? NAN : ynl(n, a), Bound(9, 2.2e-6), Bound(200, 5e-12))
              BOTH(cyl_bessel_i0, (a), exact::bessel_i(0, a), 6, 6)
                  BOTH(cyl_bessel_i1, (a), exact::bessel_i(1, a), 6, 6)
}

void exact_results() {
  LIBC(ceil, (a), 0, 0)
  LIBC(floor, (a), 0, 0)
  LIBC(trunc, (a), 0, 0)
  LIBC(round, (a), 0, 0)
  LIBC(rint, (a), 0, 0)
  LIBC(nearbyint, (a), 0, 0)
  LIBC(fmod, (a, b), 0, 0)
  LIBC(remainder, (a, b), 0, 0)
  LIBC(logb, (a), 0, 0)
  LIBC(fmax, (a, b), a == b ? OPEN : 0, a == b ? OPEN : 0)
  LIBC(fmin, (a, b), a == b ? OPEN : 0, a == b ? OPEN : 0)
  LIBC(ldexp, (a, n * n * n * (n & 4 ? -1 : 1)), 0, 0)
  LIBC(scalbn, (a, n & 1 ? INT_MIN : INT_MAX), 0, 0)
  LIBC(scalbln, (a, n * (1L << 32) + n), 0, 0)
  OVERLOADED(fdim(a, b), std::fdim(T(a), T(b)), 0, 0)
  OVERLOADED(fma(a, b, c), std::fma(T(a), T(b), T(c)), 0, 0)
  OVERLOADED(nextafter(a, b), std::nextafter(T(a), T(b)), 0, 0)
  OVERLOADED(remquo(a, b, &i), remainderl(a, b), 0, 0)
  OVERLOADED(isnan(remquo(a, b, &i)) ? 0 : i % 8, exact::quotient_bits<T>(a, b), 0, 0)
  OVERLOADED(modf(a, &t), modfl(a, &b), 0, 0)
  OVERLOADED((modf(a, &t), t), truncl(a), 0, 0)
  OVERLOADED(frexp(a, &i), frexpl(a, &n), 0, 0)
  OVERLOADED((frexp(a, &i), i), (frexpl(a, &n), n), isfinite(a) ? 0 : OPEN, isfinite(a) ? 0 : OPEN)
  OVERLOADED(std::ilogb(a), exact::exponent(a), 0, 0)
  OVERLOADED(std::lrint(a), exact::saturated(rintl(a) + 0), 0, 0)
  OVERLOADED(std::lround(a), exact::saturated(roundl(a) + 0), 0, 0)
  BOTH(llrint, (a), exact::saturated(rintl(a) + 0), 0, 0)
  BOTH(llround, (a), exact::saturated(roundl(a) + 0), 0, 0)
}

void fast() {
  CHECK(float, __expf(a), expl(a), 2 + floor(fmin(1.173 * fabs(a), 1e3)))
  CHECK(float, __exp10f(a), exp10l(a), 2 + floor(fmin(2.97 * fabs(a), 1e3)))
  CHECK(float, __logf(a), logl(a), Bound(3, a >= 0.5 && a <= 2 ? exp2(-21.41) : 0))
  CHECK(float, __log2f(a), log2l(a), Bound(2, a >= 0.5 && a <= 2 ? exp2(-22) : 0))
  CHECK(float, __log10f(a), log10l(a), Bound(3, a >= 0.5 && a <= 2 ? exp2(-24) : 0))
  CHECK(float, __sinf(a), sinl(a), fabs(a) <= M_PI ? Bound(0, exp2(-21.41)) : OPEN)
  CHECK(float, __cosf(a), cosl(a), fabs(a) <= M_PI ? Bound(0, exp2(-21.19)) : OPEN)
  CHECK(float, __powf(a, b), exp2l(b * log2l(a)), 400)
  CHECK(float, __fdividef(a, b), fabsl(b) > 0x1p126 ? a * copysignl(0, b) : a / b, 2)
}

int main(int count, char** words) {
  if (count > 1) samples = atoi(words[1]);
  elementary(), lengths(), special(), exact_results(), fast();
  printf("done %d\n", cudaGetLastError());
}
