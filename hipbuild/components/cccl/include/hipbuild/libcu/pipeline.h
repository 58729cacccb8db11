// cuda::pipeline. Copies are complete when they return, so a pipeline only orders threads.
#pragma once

#include <hipbuild/libcu/barrier.h>

namespace cuda {

enum class pipeline_role { producer, consumer };

template <thread_scope Scope>
struct pipeline_stage {
  barrier<Scope> produced, consumed;
};

template <thread_scope Scope, uint8_t Stages>
struct pipeline_shared_state {
  pipeline_stage<Scope> stages[Stages];
  atomic<unsigned, Scope> members;
};

template <thread_scope Scope>
class pipeline {
 public:
  template <uint8_t Stages>
  __host__ __device__ pipeline(pipeline_shared_state<Scope, Stages>* state)
      : stages_(state->stages), count_(Stages), members_(&state->members) {}
  __host__ __device__ pipeline(pipeline&& other)
      : stages_(other.stages_),
        count_(other.count_),
        members_(other.members_),
        head_(other.head_),
        tail_(other.tail_) {
    other.members_ = nullptr;
  }
  __host__ __device__ ~pipeline() {
    if (members_) quit();
  }

  // True for the last thread to quit.
  __host__ __device__ bool quit() {
    bool last = members_->fetch_sub(1, memory_order_acq_rel) == 1;
    members_ = nullptr;
    return last;
  }

  // In the first lap this waits for the phase before the first, which counts as passed.
  __host__ __device__ void producer_acquire() {
    stages_[head_.stage].consumed.wait_parity(!head_.lap);
  }
  __host__ __device__ void producer_commit() { stages_[advance(head_)].produced.arrive(); }
  __host__ __device__ void consumer_wait() { stages_[tail_.stage].produced.wait_parity(tail_.lap); }
  __host__ __device__ void consumer_release() { stages_[advance(tail_)].consumed.arrive(); }

 private:
  struct position {
    uint8_t stage;
    bool lap;
  };

  __host__ __device__ uint8_t advance(position& place) const {
    uint8_t old = place.stage++;
    if (place.stage == count_) place = {0, !place.lap};
    return old;
  }

  pipeline_stage<Scope>* stages_;
  uint8_t count_;
  atomic<unsigned, Scope>* members_;
  position head_ = {}, tail_ = {};
};

template <>
class pipeline<thread_scope_thread> {
 public:
  __host__ __device__ bool quit() { return true; }
  __host__ __device__ void producer_acquire() {}
  __host__ __device__ void producer_commit() {}
  __host__ __device__ void consumer_wait() {}
  __host__ __device__ void consumer_release() {}
};

}  // namespace cuda

namespace hipbuild {

template <class Group, cuda::thread_scope Scope, uint8_t Stages>
__host__ __device__ cuda::pipeline<Scope> start_pipeline(
    const Group& group, cuda::pipeline_shared_state<Scope, Stages>* state, size_t producers,
    size_t consumers) {
  if (group.thread_rank() == 0) {
    for (cuda::pipeline_stage<Scope>& stage : state->stages) {
      init(&stage.produced, producers);
      init(&stage.consumed, consumers);
    }
    state->members.store(group.size(), std::memory_order_relaxed);
  }
  group.sync();
  return state;
}

}  // namespace hipbuild

namespace cuda {

HIPBUILD_INLINE pipeline<thread_scope_thread> make_pipeline() { return {}; }

template <class Group, thread_scope Scope, uint8_t Stages>
__host__ __device__ pipeline<Scope> make_pipeline(const Group& group,
                                                  pipeline_shared_state<Scope, Stages>* state) {
  return hipbuild::start_pipeline(group, state, group.size(), group.size());
}

template <class Group, thread_scope Scope, uint8_t Stages>
__host__ __device__ pipeline<Scope> make_pipeline(const Group& group,
                                                  pipeline_shared_state<Scope, Stages>* state,
                                                  size_t producers) {
  return hipbuild::start_pipeline(group, state, producers, group.size() - producers);
}

template <class Group, thread_scope Scope, uint8_t Stages>
__host__ __device__ pipeline<Scope> make_pipeline(const Group& group,
                                                  pipeline_shared_state<Scope, Stages>* state,
                                                  pipeline_role role) {
  if (group.thread_rank() == 0) state->members.store(0, memory_order_relaxed);
  group.sync();
  state->members.fetch_add(role == pipeline_role::producer, memory_order_relaxed);
  group.sync();
  size_t producers = state->members.load(memory_order_relaxed);
  group.sync();
  return hipbuild::start_pipeline(group, state, producers, group.size() - producers);
}

template <uint8_t Prior>
__host__ __device__ void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>&) {}

template <thread_scope Scope>
__host__ __device__ void pipeline_producer_commit(pipeline<thread_scope_thread>&, barrier<Scope>&) {
}

}  // namespace cuda
