#pragma once

#include <stdio.h>

// Prints nothing unless the condition is false.
#define CHECK(...) ((__VA_ARGS__) ? (void)0 : (void)printf("line %d: %s\n", __LINE__, #__VA_ARGS__))
