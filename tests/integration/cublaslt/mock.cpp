// Stands in for hipBLASLt, which is too large for CI, and computes on the host. The checks pass
// with both. Like the real one, it ignores the order in a product, reads beta on the host and
// misreads a bias of a third type.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>
#include <vector>

namespace {

enum { f32 = 0, f64 = 1, f16 = 2, i8 = 3, i32 = 10, bf16 = 14, invalid_value = 3 };

struct Described {
  int64_t attributes[34];  // By their numbers.
  int64_t operator[](int number) const { return attributes[number]; }
};

enum { aux_type_at = 22, scale_type_at = 33 };

struct Algorithm {
  int64_t epilogue, rows;
  size_t workspace;
};

struct Choice {
  Algorithm algorithm;
  size_t workspace;
  int state;
  float waves;
  int reserved[4];
};

double load(const void* array, int type, int64_t at) {
  if (type == f32) return static_cast<const float*>(array)[at];
  if (type == f64) return static_cast<const double*>(array)[at];
  if (type == f16) return static_cast<const _Float16*>(array)[at];
  if (type == i8) return static_cast<const int8_t*>(array)[at];
  if (type == i32) return static_cast<const int32_t*>(array)[at];
  return __builtin_bit_cast(float, uint32_t{static_cast<const uint16_t*>(array)[at]} << 16);
}

void store(void* array, int type, int64_t at, double value) {
  if (type == f32) static_cast<float*>(array)[at] = value;
  if (type == f64) static_cast<double*>(array)[at] = value;
  if (type == f16) static_cast<_Float16*>(array)[at] = value;
  if (type == i8) static_cast<int8_t*>(array)[at] = std::clamp(value, -128., 127.);
  if (type == i32) static_cast<int32_t*>(array)[at] = value;
  if (type == bf16)
    static_cast<uint16_t*>(array)[at] = __builtin_bit_cast(uint32_t, float(value)) >> 16;
}

struct Layout : Described {
  int type() const { return (*this)[2]; }
  int64_t at(int64_t batch, int64_t row, int64_t column, bool transposed = false) const {
    return batch * (*this)[1] +
           (transposed ? column + row * (*this)[6] : row + column * (*this)[6]);
  }
};

double gelu(double x) { return x / 2 * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x))); }

int set(Described* object, int number, const void* value, size_t size, size_t right_size) {
  if (size != right_size) return invalid_value;
  std::memcpy(&(object->attributes[number] = 0), value, size);
  return 0;
}

int make(Described** made, std::map<int, int64_t> attributes) {
  *made = new Layout{};
  for (auto [number, value] : attributes) (*made)->attributes[number] = value;
  return 0;
}

}  // namespace

#define DESTROYER(kind) \
  int hipblasLt##kind##Destroy(Layout* object) { return delete object, --mock_objects, 0; }

extern "C" {

int mock_objects, mock_searches;
void* mock_last_handle;

DESTROYER()
DESTROYER(MatrixLayout)
DESTROYER(MatmulDesc)
DESTROYER(MatmulPreference)
DESTROYER(MatrixTransformDesc)

int hipblasLtCreate(Described** made) { return ++mock_objects, make(made, {}); }
int hipblasLtMatmulPreferenceCreate(Described** made) { return hipblasLtCreate(made); }
int hipblasLtMatrixTransformDescCreate(Described** made, int) { return hipblasLtCreate(made); }

int hipblasLtMatrixLayoutCreate(Described** made, int type, int64_t rows, int64_t columns,
                                int64_t leading) {
  return ++mock_objects, make(made, {{0, 1}, {2, type}, {4, rows}, {5, columns}, {6, leading}});
}

int hipblasLtMatmulDescCreate(Described** made, int compute, int scale_type) {
  const std::map<int, int> scale_types = {{2, f32}, {7, f64}, {9, i32}};
  if (!scale_types.count(compute) || scale_types.at(compute) != scale_type) return invalid_value;
  return ++mock_objects,
         make(made, {{scale_type_at, scale_type}, {aux_type_at, 255}, {0, 111}, {1, 111}, {2, 1}});
}

int hipblasLtMatrixLayoutSetAttribute(Described* object, int number, void* value, size_t size) {
  return set(object, number, value, size, number == 1 ? 8 : 4);
}

int hipblasLtMatmulDescSetAttribute(Described* object, int number, void* value, size_t size) {
  const std::set<int> narrow = {0, 1, 2, 4, 13, 22, 31, 32};
  return set(object, number, value, size, narrow.count(number) ? 4 : 8);
}

int hipblasLtMatmulPreferenceSetAttribute(Described* object, int number, void* value, size_t size) {
  return set(object, number, value, size, number == 1 ? 8 : 4);
}

// Its best kernel takes a workspace, and none has FP8 or an epilogue on doubles.
int hipblasLtMatmulAlgoGetHeuristic(void*, Described& product, Layout& a, Layout&, Layout&,
                                    Layout& d, Described& preference, int most, Choice* choices,
                                    int* count) {
  ++mock_searches, *count = 0;
  if (a.type() > bf16 || (a.type() == f64 && product[2] != 1)) return 0;
  if (product[2] & 128 && !product[10]) return 0;
  for (size_t workspace : {1024, 0})
    if (workspace <= size_t(preference[1]) && *count < most)
      choices[(*count)++] = {{product[2], d[4], size_t(preference[1])}, workspace, 0, 1, {}};
  return 0;
}

int hipblasLtMatmul(void* handle, Described& product, void* alpha, void* a, Layout& la, void* b,
                    Layout& lb, void* beta, void* c, Layout& lc, void* d, Layout& ld,
                    Algorithm* algorithm, void*, size_t workspace, void*) {
  const int epilogue = product[2], scale_type = product[scale_type_at];
  if (algorithm->epilogue != epilogue || algorithm->rows != ld[4] ||
      algorithm->workspace > workspace)
    std::abort();
  void *bias = reinterpret_cast<void*>(product[3]), *aux = reinterpret_cast<void*>(product[10]);
  if (!c || la[0] != ld[0] || lb[0] != ld[0] || lc[0] != ld[0]) return invalid_value;
  if (product[0] > 112 || product[1] > 112 || (epilogue & 788 && !bias)) return invalid_value;
  mock_last_handle = handle;
  const bool ta = product[0] == 112, tb = product[1] == 112;
  const int64_t m = ld[4], n = ld[5], k = la[ta ? 4 : 5];
  const int aux_type = product[aux_type_at] == 255 ? ld.type() : product[aux_type_at];
  std::vector<double> gradient(epilogue == 512 ? n : m);
  for (int64_t z = 0; z < ld[0]; z++) {
    for (int64_t i = 0; i < m; i++) {
      for (int64_t j = 0; j < n; j++) {
        double sum = 0;
        for (int64_t l = 0; l < k; l++) {
          const double left = load(a, la.type(), la.at(z, i, l, ta));
          const double right = load(b, lb.type(), lb.at(z, l, j, tb));
          sum += left * right;
          if (epilogue == 256 && !j) gradient[i] += left;
          if (epilogue == 512 && !i) gradient[j] += right;
        }
        sum *= load(alpha, scale_type, product[13] ? i : 0);
        if (const double factor = load(beta, scale_type, 0))
          sum += factor * load(c, lc.type(), lc.at(z, i, j));
        if (epilogue & 4) sum += load(bias, product[4] == f32 ? f32 : ld.type(), i);
        const int64_t in_aux = z * product[12] + j * product[11] + i;
        if (epilogue & 64) {
          const double x = load(aux, aux_type, in_aux);
          gradient[i] += sum *= (gelu(x + 1e-5) - gelu(x - 1e-5)) / 2e-5;
        } else if (epilogue & 128) {
          store(aux, aux_type, in_aux, sum);
        }
        sum = epilogue & 2 ? std::max(sum, 0.) : epilogue & 32 ? gelu(sum) : sum;
        store(d, ld.type(), ld.at(z, i, j), sum);
      }
    }
  }
  if (epilogue & 784)
    for (size_t at = 0; at < gradient.size(); at++) store(bias, product[4], at, gradient[at]);
  return 0;
}

int hipblasLtMatrixTransform(void*, Described&, float* alpha, void* a, Layout& la, float* beta,
                             void* b, Layout& lb, void* c, Layout& lc, void*) {
  for (int64_t z = 0; z < lc[0]; z++)
    for (int64_t i = 0; i < lc[4]; i++)
      for (int64_t j = 0; j < lc[5]; j++)
        store(c, la.type(), lc.at(z, i, j, lc[3]),
              (a ? *alpha * load(a, la.type(), la.at(z, i, j, la[3])) : 0) +
                  (b ? *beta * load(b, la.type(), lb.at(z, i, j, lb[3])) : 0));
  return 0;
}
}
