#pragma once

__device__ int scale(int x);
__device__ int offset(int x);
void set_offset(int value);
