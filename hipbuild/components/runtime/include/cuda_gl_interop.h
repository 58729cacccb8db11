// Sharing buffers with OpenGL.
#ifndef __CUDA_GL_INTEROP_H__
#define __CUDA_GL_INTEROP_H__

#include <GL/gl.h>
#include <cuda_runtime_api.h>
#if HIP_VERSION_MAJOR >= 6
#include <hip/hip_gl_interop.h>
#endif

#define cudaGLDeviceList hipGLDeviceList
#define cudaGLDeviceListAll hipGLDeviceListAll
#define cudaGLDeviceListCurrentFrame hipGLDeviceListCurrentFrame
#define cudaGLDeviceListNextFrame hipGLDeviceListNextFrame
#define cudaGLGetDevices hipGLGetDevices
#define cudaGraphicsGLRegisterBuffer hipGraphicsGLRegisterBuffer
#define cudaGraphicsGLRegisterImage hipGraphicsGLRegisterImage

#endif
