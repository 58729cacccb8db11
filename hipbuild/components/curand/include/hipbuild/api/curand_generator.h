// cuRAND's host API, with NVIDIA's numbers. hipRAND orders and seeds its own otherwise.
//
// A call in a .cu file runs a kernel. A host compiler cannot build one, so there the numbers are
// made on the CPU and copied. The generator's tables move to whichever side needs them.
#pragma once

#include <hipbuild/api/curand_orderings.h>
#include <stdio.h>

enum hipbuild_place { HIPBUILD_TABLES_STALE, HIPBUILD_TABLES_ON_HOST, HIPBUILD_TABLES_ON_DEVICE };

typedef struct curandGenerator_st {
  hipbuild_draw draw;
  uint64_t offset;  // If not 0, the position from which new tables start.
  int is_for_host;
  hiprandOrdering_t order;
  hipStream_t stream;
  enum hipbuild_place place;
  size_t size;
  void *host_tables, *device_tables;
}* curandGenerator_t;

#ifdef __HIP__
// Templates, so that only the files that generate have the kernel compiled.
#define HIPBUILD_GENERATES \
  template <int = 0>       \
  static inline

template <int>
__global__ void hipbuild_generate_kernel(hipbuild_draw draw) {
  hipbuild_take_turns(&draw, blockIdx.x * blockDim.x + threadIdx.x, draw.lanes);
}
#else
#define HIPBUILD_GENERATES static inline
#endif

// For choices that are made at run time. A status would not do, since many programs check none.
static inline void hipbuild_refuse_numbers(const char* what, const char* file, int line) {
  if (file) fprintf(stderr, "%s:%d: ", file, line);
  fprintf(stderr,
          "hipbuild: error: %s cannot give NVIDIA's numbers\n"
          "  Build with -DHIPBUILD_USE_HIPRAND to accept hipRAND's.\n",
          what);
  exit(EXIT_FAILURE);
}

static inline hiprandStatus_t hipbuild_create_generator(curandGenerator_t* result,
                                                        curandRngType_t type, int is_for_host,
                                                        const char* file, int line) {
  hiprandRngType_t engine = hipbuild_to_rocm_curandRngType(type);
  switch (engine) {
    case HIPRAND_RNG_PSEUDO_DEFAULT:
      engine = HIPRAND_RNG_PSEUDO_XORWOW;
      break;
    case HIPRAND_RNG_QUASI_DEFAULT:
      engine = HIPRAND_RNG_QUASI_SOBOL32;
      break;
    case HIPRAND_RNG_PSEUDO_XORWOW:
    case HIPRAND_RNG_PSEUDO_MRG32K3A:
    case HIPRAND_RNG_PSEUDO_PHILOX4_32_10:
    case HIPRAND_RNG_QUASI_SOBOL32:
    case HIPRAND_RNG_QUASI_SOBOL64:
      break;
    case HIPRAND_RNG_PSEUDO_MTGP32:
    case HIPRAND_RNG_PSEUDO_MT19937:
    case HIPRAND_RNG_QUASI_SCRAMBLED_SOBOL32:
    case HIPRAND_RNG_QUASI_SCRAMBLED_SOBOL64:
      hipbuild_refuse_numbers("a Mersenne twister or scrambled Sobol generator", file, line);
      break;
    default:
      return HIPRAND_STATUS_TYPE_ERROR;
  }
  if (!result) return HIPRAND_STATUS_INITIALIZATION_FAILED;
  *result = (curandGenerator_t)calloc(1, sizeof **result);
  if (!*result) return HIPRAND_STATUS_ALLOCATION_FAILED;
  (*result)->draw.engine = engine;
  (*result)->draw.dimensions = 1;
  (*result)->order = HIPRAND_ORDERING_PSEUDO_DEFAULT;
  (*result)->is_for_host = is_for_host;
  return HIPRAND_STATUS_SUCCESS;
}

static inline void hipbuild_free_tables(curandGenerator_t generator) {
  free(generator->host_tables);
  if (generator->device_tables) (void)hipFree(generator->device_tables);
  generator->host_tables = generator->device_tables = NULL;
  generator->size = 0;
}

static inline hiprandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  if (!generator) return HIPRAND_STATUS_NOT_INITIALIZED;
  hipbuild_free_tables(generator);
  free(generator);
  return HIPRAND_STATUS_SUCCESS;
}

static inline hiprandStatus_t curandSetStream(curandGenerator_t generator, hipStream_t stream) {
  if (!generator) return HIPRAND_STATUS_NOT_INITIALIZED;
  generator->stream = stream;
  return HIPRAND_STATUS_SUCCESS;
}

// As on NVIDIA, no setting but the offset returns a generator to its start.

static inline hiprandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                                 unsigned long long seed) {
  if (!generator) return HIPRAND_STATUS_NOT_INITIALIZED;
  if (hipbuild_sobol_bits(generator->draw.engine)) return HIPRAND_STATUS_TYPE_ERROR;
  if (seed != generator->draw.seed) generator->place = HIPBUILD_TABLES_STALE;
  generator->draw.seed = seed;
  return HIPRAND_STATUS_SUCCESS;
}

static inline hiprandStatus_t curandSetGeneratorOffset(curandGenerator_t generator,
                                                       unsigned long long offset) {
  if (!generator) return HIPRAND_STATUS_NOT_INITIALIZED;
  generator->offset = generator->draw.position = offset;
  generator->place = HIPBUILD_TABLES_STALE;
  return HIPRAND_STATUS_SUCCESS;
}

static inline hiprandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                                      unsigned dimensions) {
  if (!generator) return HIPRAND_STATUS_NOT_INITIALIZED;
  if (!hipbuild_sobol_bits(generator->draw.engine)) return HIPRAND_STATUS_TYPE_ERROR;
  if (dimensions < 1 || dimensions > 20000) return HIPRAND_STATUS_OUT_OF_RANGE;
  generator->draw.dimensions = dimensions;
  generator->place = HIPBUILD_TABLES_STALE;
  return HIPRAND_STATUS_SUCCESS;
}

// The dynamic ordering may differ from one GPU to the next, so the default one is among its
// answers.
static inline hiprandStatus_t hipbuild_set_ordering(curandGenerator_t generator,
                                                    hiprandOrdering_t order, const char* file,
                                                    int line) {
  if (!generator) return HIPRAND_STATUS_NOT_INITIALIZED;
  const int is_pseudo =
      order >= HIPRAND_ORDERING_PSEUDO_BEST && order <= HIPRAND_ORDERING_PSEUDO_DYNAMIC;
  if (hipbuild_sobol_bits(generator->draw.engine) ? order != HIPRAND_ORDERING_QUASI_DEFAULT
                                                  : !is_pseudo)
    return HIPRAND_STATUS_OUT_OF_RANGE;
  if (order == HIPRAND_ORDERING_PSEUDO_DYNAMIC && generator->is_for_host)
    return HIPRAND_STATUS_OUT_OF_RANGE;
  if (order == HIPRAND_ORDERING_PSEUDO_SEEDED) {
    if (generator->draw.engine != HIPRAND_RNG_PSEUDO_XORWOW) return HIPRAND_STATUS_OUT_OF_RANGE;
    hipbuild_refuse_numbers("CURAND_ORDERING_PSEUDO_SEEDED", file, line);
  }
  if (order != generator->order) generator->place = HIPBUILD_TABLES_STALE;
  generator->order = order;
  return HIPRAND_STATUS_SUCCESS;
}

// Both vendors ship Joe and Kuo's directions, but each scrambles them in its own way.

static inline hiprandStatus_t hipbuild_directions32(hiprandDirectionVectors32_t** vectors,
                                                    hiprandDirectionVectorSet_t set,
                                                    const char* file, int line) {
  if (set == HIPRAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6)
    hipbuild_refuse_numbers("the scrambled set of direction vectors", file, line);
  return hiprandGetDirectionVectors32(vectors, set);
}

static inline hiprandStatus_t hipbuild_directions64(hiprandDirectionVectors64_t** vectors,
                                                    hiprandDirectionVectorSet_t set,
                                                    const char* file, int line) {
  if (set == HIPRAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6)
    hipbuild_refuse_numbers("the scrambled set of direction vectors", file, line);
  return hiprandGetDirectionVectors64(vectors, set);
}

static inline hiprandStatus_t hipbuild_make_tables(curandGenerator_t generator) {
  hipbuild_draw* draw = &generator->draw;
  const int bits = hipbuild_sobol_bits(draw->engine);
  const int is_mrg = draw->engine == HIPRAND_RNG_PSEUDO_MRG32K3A;
  const int is_linear = is_mrg || draw->engine == HIPRAND_RNG_PSEUDO_XORWOW;
  if (generator->offset) draw->position = generator->offset;
  draw->lanes = !is_linear                                                     ? 65536
                : is_mrg && generator->order != HIPRAND_ORDERING_PSEUDO_LEGACY ? 81920
                                                                               : 4096;
  const size_t size =
      bits ? draw->dimensions * (bits * bits / 8)
           : draw->lanes * (is_linear ? HIPBUILD_LANE_WORDS * sizeof(uint32_t) : sizeof(uint64_t));
  if (size != generator->size) {
    hipbuild_free_tables(generator);
    generator->host_tables = malloc(size);
    if (!generator->host_tables) return HIPRAND_STATUS_ALLOCATION_FAILED;
    generator->size = size;
  }
  if (bits) {
    hiprandDirectionVectors32_t* narrow = NULL;
    hiprandDirectionVectors64_t* wide = NULL;
    const hiprandStatus_t status =
        bits == 32 ? hiprandGetDirectionVectors32(&narrow, HIPRAND_DIRECTION_VECTORS_32_JOEKUO6)
                   : hiprandGetDirectionVectors64(&wide, HIPRAND_DIRECTION_VECTORS_64_JOEKUO6);
    if (status != HIPRAND_STATUS_SUCCESS) return status;
    memcpy(generator->host_tables, bits == 32 ? (void*)narrow : (void*)wide, size);
  } else {
    hipbuild_seed_lanes(draw, generator->host_tables);
  }
  generator->place = HIPBUILD_TABLES_ON_HOST;
  return HIPRAND_STATUS_SUCCESS;
}

static inline hiprandStatus_t hipbuild_copy_in_order(curandGenerator_t generator, void* to,
                                                     const void* from, size_t size) {
  const int is_done =
      hipMemcpyAsync(to, from, size, hipMemcpyDefault, generator->stream) == hipSuccess &&
      hipStreamSynchronize(generator->stream) == hipSuccess;
  return is_done ? HIPRAND_STATUS_SUCCESS : HIPRAND_STATUS_LAUNCH_FAILURE;
}

// Brings the tables up to date, on the side where this file generates.
static inline hiprandStatus_t hipbuild_prepare_tables(curandGenerator_t generator) {
  hiprandStatus_t status = generator ? HIPRAND_STATUS_SUCCESS : HIPRAND_STATUS_NOT_INITIALIZED;
  if (generator && generator->place == HIPBUILD_TABLES_STALE)
    status = hipbuild_make_tables(generator);
  if (status != HIPRAND_STATUS_SUCCESS || generator->is_for_host) return status;
#ifdef __HIP__
  if (generator->place == HIPBUILD_TABLES_ON_DEVICE) return status;
  if (!generator->device_tables &&
      hipMalloc(&generator->device_tables, generator->size) != hipSuccess)
    return HIPRAND_STATUS_ALLOCATION_FAILED;
  status = hipbuild_copy_in_order(generator, generator->device_tables, generator->host_tables,
                                  generator->size);
  if (status == HIPRAND_STATUS_SUCCESS) generator->place = HIPBUILD_TABLES_ON_DEVICE;
#else
  if (generator->place == HIPBUILD_TABLES_ON_HOST) return status;
  status = hipbuild_copy_in_order(generator, generator->host_tables, generator->device_tables,
                                  generator->size);
  if (status == HIPRAND_STATUS_SUCCESS) generator->place = HIPBUILD_TABLES_ON_HOST;
#endif
  return status;
}

static inline hiprandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  if (generator) generator->place = HIPBUILD_TABLES_STALE;
  return hipbuild_prepare_tables(generator);
}

HIPBUILD_GENERATES hiprandStatus_t hipbuild_generate_for_device(curandGenerator_t generator,
                                                                hipbuild_draw draw) {
#ifdef __HIP__
  const size_t turns = hipbuild_turns(&draw), threads = turns < draw.lanes ? turns : draw.lanes;
  void* arguments[] = {&draw};
  draw.tables = generator->device_tables;
  // Every number of lanes is a multiple of the block's size.
  const hipError_t error =
      hipLaunchKernel((const void*)hipbuild_generate_kernel<0>, dim3(unsigned(threads + 63) / 64),
                      dim3(64), arguments, 0, generator->stream);
  return error == hipSuccess ? HIPRAND_STATUS_SUCCESS : HIPRAND_STATUS_LAUNCH_FAILURE;
#else
  void* const target = draw.output;
  const size_t size = draw.count * (draw.is_wide ? 8 : 4);
  draw.output = malloc(size);
  if (!draw.output) return HIPRAND_STATUS_ALLOCATION_FAILED;
  hipbuild_take_turns(&draw, 0, 1);
  const hiprandStatus_t status = hipbuild_copy_in_order(generator, target, draw.output, size);
  free(draw.output);
  return status;
#endif
}

HIPBUILD_GENERATES hiprandStatus_t hipbuild_generate(curandGenerator_t generator,
                                                     enum hipbuild_variate variate, void* output,
                                                     size_t width, size_t count, double mean,
                                                     double deviation) {
  if (generator && !count) return HIPRAND_STATUS_SUCCESS;
  hiprandStatus_t status = hipbuild_prepare_tables(generator);
  if (status != HIPRAND_STATUS_SUCCESS) return status;
  hipbuild_draw draw = generator->draw;
  draw.variate = variate, draw.is_wide = width == 8, draw.mean = mean, draw.deviation = deviation;
  draw.output = output, draw.count = count, draw.tables = generator->host_tables;
  if (variate == HIPBUILD_VARIATE_BITS && draw.is_wide != (hipbuild_sobol_bits(draw.engine) == 64))
    return HIPRAND_STATUS_TYPE_ERROR;
  const size_t together = hipbuild_draws_pairs(&draw) ? 2 : draw.dimensions;
  if (count % together) return HIPRAND_STATUS_LENGTH_NOT_MULTIPLE;
  if (generator->is_for_host)
    hipbuild_take_turns(&draw, 0, 1);
  else
    status = hipbuild_generate_for_device(generator, draw);
  if (status != HIPRAND_STATUS_SUCCESS) return status;
  generator->draw.position += count / together;
  // NVIDIA's Philox adds finished turns to its offset, although it reads that as a count of
  // numbers.
  const int is_philox = draw.engine == HIPRAND_RNG_PSEUDO_PHILOX4_32_10;
  generator->offset += is_philox ? (draw.position % 4 + count) / 4 : count / together;
  return status;
}

HIPBUILD_GENERATES hiprandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output,
                                                  size_t count) {
  return hipbuild_generate(generator, HIPBUILD_VARIATE_BITS, output, sizeof *output, count, 0, 0);
}

HIPBUILD_GENERATES hiprandStatus_t curandGenerateLongLong(curandGenerator_t generator,
                                                          unsigned long long* output,
                                                          size_t count) {
  return hipbuild_generate(generator, HIPBUILD_VARIATE_BITS, output, sizeof *output, count, 0, 0);
}

HIPBUILD_GENERATES hiprandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output,
                                                         size_t count) {
  return hipbuild_generate(generator, HIPBUILD_VARIATE_UNIFORM, output, sizeof *output, count, 0,
                           0);
}

HIPBUILD_GENERATES hiprandStatus_t curandGenerateUniformDouble(curandGenerator_t generator,
                                                               double* output, size_t count) {
  return hipbuild_generate(generator, HIPBUILD_VARIATE_UNIFORM, output, sizeof *output, count, 0,
                           0);
}

HIPBUILD_GENERATES hiprandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output,
                                                        size_t count, float mean, float deviation) {
  return hipbuild_generate(generator, HIPBUILD_VARIATE_NORMAL, output, sizeof *output, count, mean,
                           deviation);
}

HIPBUILD_GENERATES hiprandStatus_t curandGenerateNormalDouble(curandGenerator_t generator,
                                                              double* output, size_t count,
                                                              double mean, double deviation) {
  return hipbuild_generate(generator, HIPBUILD_VARIATE_NORMAL, output, sizeof *output, count, mean,
                           deviation);
}

HIPBUILD_GENERATES hiprandStatus_t curandGenerateLogNormal(curandGenerator_t generator,
                                                           float* output, size_t count, float mean,
                                                           float deviation) {
  return hipbuild_generate(generator, HIPBUILD_VARIATE_LOG_NORMAL, output, sizeof *output, count,
                           mean, deviation);
}

HIPBUILD_GENERATES hiprandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator,
                                                                 double* output, size_t count,
                                                                 double mean, double deviation) {
  return hipbuild_generate(generator, HIPBUILD_VARIATE_LOG_NORMAL, output, sizeof *output, count,
                           mean, deviation);
}

#undef HIPBUILD_GENERATES

// The calls that can stop the program are macros, to name their line, and functions for their
// address.

static inline hiprandStatus_t curandCreateGenerator(curandGenerator_t* generator,
                                                    curandRngType_t type) {
  return hipbuild_create_generator(generator, type, 0, NULL, 0);
}
#define curandCreateGenerator(...) hipbuild_create_generator(__VA_ARGS__, 0, __FILE__, __LINE__)

static inline hiprandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator,
                                                        curandRngType_t type) {
  return hipbuild_create_generator(generator, type, 1, NULL, 0);
}
#define curandCreateGeneratorHost(...) hipbuild_create_generator(__VA_ARGS__, 1, __FILE__, __LINE__)

static inline hiprandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator,
                                                         hiprandOrdering_t order) {
  return hipbuild_set_ordering(generator, order, NULL, 0);
}
#define curandSetGeneratorOrdering(...) hipbuild_set_ordering(__VA_ARGS__, __FILE__, __LINE__)

static inline hiprandStatus_t curandGetDirectionVectors32(hiprandDirectionVectors32_t** vectors,
                                                          hiprandDirectionVectorSet_t set) {
  return hipbuild_directions32(vectors, set, NULL, 0);
}
#define curandGetDirectionVectors32(...) hipbuild_directions32(__VA_ARGS__, __FILE__, __LINE__)

static inline hiprandStatus_t curandGetDirectionVectors64(hiprandDirectionVectors64_t** vectors,
                                                          hiprandDirectionVectorSet_t set) {
  return hipbuild_directions64(vectors, set, NULL, 0);
}
#define curandGetDirectionVectors64(...) hipbuild_directions64(__VA_ARGS__, __FILE__, __LINE__)
