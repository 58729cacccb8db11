// The runtime's enum for rounding, which the narrow float types need without the runtime.
#pragma once

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };
