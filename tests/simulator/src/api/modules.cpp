// Code objects that a program loads while it runs.
#include <elf.h>

#include <fstream>
#include <sstream>

#include "api/registry.h"
#include "loader/fat_binary.h"

using namespace sim;

struct ihipModule_t : CodeObject {
  using CodeObject::CodeObject;
};

namespace {

hipModule_t load_module(const char* image, const void* caller) {
  if (is_bundle(image)) {
    try {
      return new ihipModule_t(extract_code_object(image, target().name), caller);
    } catch (const MissingTarget&) {
      fail(hipErrorNoBinaryForGpu);
    }
  }
  require(std::strncmp(image, ELFMAG, SELFMAG) == 0, hipErrorInvalidImage);
  const auto header = load<Elf64_Ehdr>(image);
  require(header.e_machine == EM_AMDGPU, hipErrorInvalidImage);
  require(u8(header.e_flags) == target().elf_code, hipErrorNoBinaryForGpu);
  return new ihipModule_t(CodeObject::file_at(image), caller);
}

}  // namespace

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  const void* caller = __builtin_return_address(0);
  return api_call([&] {
    require(module && image);
    *module = load_module(static_cast<const char*>(image), caller);
  });
}

// HIP ignores the options.
hipError_t hipModuleLoadDataEx(hipModule_t* module, const void* image, unsigned, hipJitOption*,
                               void**) {
  return hipModuleLoadData(module, image);
}

hipError_t hipModuleLoad(hipModule_t* module, const char* path) {
  const void* caller = __builtin_return_address(0);
  return api_call([&] {
    require(module && path);
    const std::ifstream file(path, std::ios::binary);
    require(file.is_open(), hipErrorFileNotFound);
    std::ostringstream image;
    image << file.rdbuf();
    *module = load_module(image.str().c_str(), caller);
  });
}

hipError_t hipModuleUnload(hipModule_t module) {
  return api_call([&] {
    require(module != nullptr, hipErrorInvalidHandle);
    delete module;
  });
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  return api_call([&] {
    require(module != nullptr, hipErrorInvalidHandle);
    require(function && name);
    require(module->has_kernel(name), hipErrorNotFound);
    *function = handle_of(module->kernel(name));
  });
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* address, size_t* size, hipModule_t module,
                              const char* name) {
  return api_call([&] {
    require(module != nullptr, hipErrorInvalidHandle);
    require(name != nullptr);
    require(module->has_symbol(name), hipErrorNotFound);
    if (address) *address = module->symbol(name).address;
    if (size) *size = module->symbol(name).size;
  });
}
