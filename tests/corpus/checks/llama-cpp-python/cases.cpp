// ggml's test-backend-ops as a library, so that conftest.py can list its cases and run each alone.
#define main main_of_ggml
#include "vendor/llama.cpp/tests/test-backend-ops.cpp"
#undef main

namespace {

struct Session {
  std::vector<std::unique_ptr<test_case>> cases;
  ggml_backend_t gpu, cpu;

  Session() {
    ggml_backend_load_all();
    cases = make_test_cases(MODE_TEST, nullptr, nullptr);
    gpu = ggml_backend_init_by_name("CUDA0", nullptr);
    cpu = ggml_backend_init_by_type(GGML_BACKEND_DEVICE_TYPE_CPU, nullptr);
    GGML_ASSERT(gpu && cpu);
    // As the program itself does.
    ggml_backend_reg_t registry = ggml_backend_dev_backend_reg(ggml_backend_get_device(cpu));
    void* use = ggml_backend_reg_get_proc_address(registry, "ggml_backend_cpu_set_use_ref");
    reinterpret_cast<void (*)(ggml_backend_t, bool)>(use)(cpu, true);
  }
};

Session& session() {
  static Session* const only = new Session;
  return *only;
}

// The elements of a tensor, and for a product a 32nd of its multiplications.
int64_t work_for(const ggml_tensor* tensor) {
  const int64_t count = ggml_nelements(tensor);
  const ggml_tensor* first = tensor->src[0];
  switch (tensor->op) {
    case GGML_OP_MUL_MAT:
    case GGML_OP_MUL_MAT_ID:
      return count + count * first->ne[0] / 32;
    case GGML_OP_OUT_PROD:
      return count + count * first->ne[1] / 32;
    default:
      return count;
  }
}

}  // namespace

extern "C" {

int count_cases() { return session().cases.size(); }

// Returns the name of a case, and gives its size: 0 if either backend does not offer it.
const char* describe_case(int index, int64_t* work) {
  static std::string name;
  test_case& one = *session().cases[index];
  const ggml_init_params room = {ggml_tensor_overhead() * 128 + ggml_graph_overhead(), nullptr,
                                 true};
  const ggml_context_ptr context(ggml_init(room));
  const ggml_context_ptr weights(one.use_weight_context() ? ggml_init(room) : nullptr);
  one.mode = MODE_SUPPORT;
  one.gf = ggml_new_graph(context.get());
  name = one.op_desc(one.build_graph(context.get(), weights.get())) + "(" + one.vars() + ")";
  bool is_offered = true;
  *work = 0;
  for (ggml_context* list : {context.get(), weights.get()}) {
    ggml_tensor* tensor = list ? ggml_get_first_tensor(list) : nullptr;
    for (; tensor; tensor = ggml_get_next_tensor(list, tensor)) {
      *work += work_for(tensor);
      is_offered &= ggml_backend_supports_op(session().gpu, tensor) &&
                    ggml_backend_supports_op(session().cpu, tensor);
    }
  }
  *work *= is_offered;
  return name.c_str();
}

// Returns "ok", "differs" or "not offered". The differences go to standard output.
const char* run_case(int index) {
  console_printer output;
  const test_status_t status =
      session().cases[index]->eval(session().gpu, session().cpu, nullptr, &output);
  fflush(stdout);
  return status == test_status_t::OK     ? "ok"
         : status == test_status_t::FAIL ? "differs"
                                         : "not offered";
}
}
