#pragma once
int from_cuda();
int from_hip();
int from_cxx();
extern "C" int from_c();
