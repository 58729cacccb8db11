// CHECK works on both sides, and prints only what is wrong.
#pragma once
#include <cstdio>

#define CHECK(...) ((__VA_ARGS__) ? 0 : printf("%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__))
