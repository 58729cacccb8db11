// What runtime_graphs.h needs to serve the driver API's descriptions of nodes.
#pragma once

#include <hipbuild/api/driver_memory.h>

// HIP takes a module's function where the runtime API has a kernel's address. Its kernels from
// libraries are such functions too.
#undef HIPBUILD_TO_KERNEL
#define HIPBUILD_TO_KERNEL(to, from)                                                           \
  (to.func = from.func ? (void*)from.func : (void*)from.kern, to.gridDim.x = from.gridDimX,    \
   to.gridDim.y = from.gridDimY, to.gridDim.z = from.gridDimZ, to.blockDim.x = from.blockDimX, \
   to.blockDim.y = from.blockDimY, to.blockDim.z = from.blockDimZ,                             \
   to.sharedMemBytes = from.sharedMemBytes, to.kernelParams = from.kernelParams,               \
   to.extra = from.extra)

#define HIPBUILD_FROM_KERNEL(to, from)                                                             \
  (to.func = (hipFunction_t)from.func, to.gridDimX = from.gridDim.x, to.gridDimY = from.gridDim.y, \
   to.gridDimZ = from.gridDim.z, to.blockDimX = from.blockDim.x, to.blockDimY = from.blockDim.y,   \
   to.blockDimZ = from.blockDim.z, to.sharedMemBytes = from.sharedMemBytes,                        \
   to.kernelParams = from.kernelParams, to.extra = from.extra)
#define HIPBUILD_GET_FUNCTION_NODE(call, node, answer) \
  HIPBUILD_ASK(hipKernelNodeParams, HIPBUILD_FROM_KERNEL, call, node, answer)

// In a node of any kind, HIP takes only the runtime API's description of a copy.
#undef HIPBUILD_SERVES_NODE
#define HIPBUILD_SERVES_NODE(type) \
  (type <= hipGraphNodeTypeMemFree && type != hipGraphNodeTypeMemcpy)

#define HIPBUILD_ADD_COPY_NODE(call, added, graph, after, count, given, context) \
  HIPBUILD_WITH_3D(given, call(added, graph, after, count, &hip, context))
#define HIPBUILD_SET_COPY_NODE(call, node, given) HIPBUILD_WITH_3D(given, call(node, &hip))
#define HIPBUILD_SET_COPY_NODE_IN(call, executable, node, given, context) \
  HIPBUILD_WITH_3D(given, call(executable, node, &hip, context))
#define HIPBUILD_GET_COPY_NODE(call, node, answer) \
  HIPBUILD_ASK(HIP_MEMCPY3D, HIPBUILD_COPY_BOX, call, node, answer)

#define HIPBUILD_INSTANTIATE_DRIVER(...) HIPBUILD_INSTANTIATE_NAMING(hErrNode_out, __VA_ARGS__)

#define HIPBUILD_UPDATE_GRAPH(call, executable, graph, info) \
  (!info ? hipErrorInvalidValue                              \
         : (memset(info, 0, sizeof *info),                   \
            call(executable, graph, &info->errorNode, &info->result)))
