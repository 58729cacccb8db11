#include "layout.h"

Record fill(half x, half2 pair, nv_bfloat16 y, float2 v, char4 c) {
  const __nv_fp8x4_e4m3 bytes(make_float4(1, 2, 3, v.y));
  return {c.x, pair * half2(x, x), c.w, {y, -y}, bytes, {0, 0, 0, v.x}, {0, 0, sizeof(Record)}};
}
