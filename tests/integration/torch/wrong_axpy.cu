// The sample's kernel with a deliberate fault: threads beyond the first warp subtract.
__global__ void wrong_axpy_kernel(const float* y, const float* x, float alpha, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = y[i] + (i < 32 ? alpha : -alpha) * x[i];
}

extern "C" void wrong_axpy(const float* y, const float* x, float alpha, float* out, int n) {
  wrong_axpy_kernel<<<(n + 255) / 256, 256>>>(y, x, alpha, out, n);
}
