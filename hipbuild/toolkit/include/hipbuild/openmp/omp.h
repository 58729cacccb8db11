// OpenMP's run-time calls for clang, which may have no omp.h and cannot read gcc's. The functions
// are those of the host compiler's library, which links the program, so the types have its layout.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct omp_lock_t {
  int opaque;
} omp_lock_t;

typedef struct omp_nest_lock_t {
  void* opaque[2];
} omp_nest_lock_t;

typedef enum omp_sched_t {
  omp_sched_static = 1,
  omp_sched_dynamic,
  omp_sched_guided,
  omp_sched_auto,
  omp_sched_monotonic = 0x80000000u
} omp_sched_t;

typedef enum omp_proc_bind_t {
  omp_proc_bind_false,
  omp_proc_bind_true,
  omp_proc_bind_primary,
  omp_proc_bind_master = omp_proc_bind_primary,
  omp_proc_bind_close,
  omp_proc_bind_spread
} omp_proc_bind_t;

typedef enum omp_sync_hint_t {
  omp_sync_hint_none = 0,
  omp_sync_hint_uncontended = 1,
  omp_sync_hint_contended = 2,
  omp_sync_hint_nonspeculative = 4,
  omp_sync_hint_speculative = 8,
  omp_lock_hint_none = omp_sync_hint_none,
  omp_lock_hint_uncontended = omp_sync_hint_uncontended,
  omp_lock_hint_contended = omp_sync_hint_contended,
  omp_lock_hint_nonspeculative = omp_sync_hint_nonspeculative,
  omp_lock_hint_speculative = omp_sync_hint_speculative
} omp_sync_hint_t,
    omp_lock_hint_t;

typedef enum omp_pause_resource_t { omp_pause_soft = 1, omp_pause_hard } omp_pause_resource_t;

typedef enum omp_allocator_handle_t : uintptr_t {
  omp_null_allocator,
  omp_default_mem_alloc,
  omp_large_cap_mem_alloc,
  omp_const_mem_alloc,
  omp_high_bw_mem_alloc,
  omp_low_lat_mem_alloc,
  omp_cgroup_mem_alloc,
  omp_pteam_mem_alloc,
  omp_thread_mem_alloc
} omp_allocator_handle_t;

extern "C" {

// Threads and their teams.
int omp_get_active_level() noexcept;
int omp_get_ancestor_thread_num(int) noexcept;
int omp_get_level() noexcept;
int omp_get_num_procs() noexcept;
int omp_get_num_teams() noexcept;
int omp_get_num_threads() noexcept;
int omp_get_team_num() noexcept;
int omp_get_team_size(int) noexcept;
int omp_get_thread_num() noexcept;
int omp_in_final() noexcept;
int omp_in_parallel() noexcept;

// Settings.
int omp_get_cancellation() noexcept;
int omp_get_dynamic() noexcept;
int omp_get_max_active_levels() noexcept;
int omp_get_max_task_priority() noexcept;
int omp_get_max_teams() noexcept;
int omp_get_max_threads() noexcept;
int omp_get_nested() noexcept;
void omp_get_schedule(omp_sched_t*, int*) noexcept;
int omp_get_supported_active_levels() noexcept;
int omp_get_teams_thread_limit() noexcept;
int omp_get_thread_limit() noexcept;
void omp_set_dynamic(int) noexcept;
void omp_set_max_active_levels(int) noexcept;
void omp_set_nested(int) noexcept;
void omp_set_num_teams(int) noexcept;
void omp_set_num_threads(int) noexcept;
void omp_set_schedule(omp_sched_t, int) noexcept;
void omp_set_teams_thread_limit(int) noexcept;
void omp_display_env(int) noexcept;
int omp_pause_resource(omp_pause_resource_t, int) noexcept;
int omp_pause_resource_all(omp_pause_resource_t) noexcept;

// Affinity.
size_t omp_capture_affinity(char*, size_t, const char*) noexcept;
void omp_display_affinity(const char*) noexcept;
size_t omp_get_affinity_format(char*, size_t) noexcept;
int omp_get_num_places() noexcept;
int omp_get_partition_num_places() noexcept;
void omp_get_partition_place_nums(int*) noexcept;
int omp_get_place_num() noexcept;
int omp_get_place_num_procs(int) noexcept;
void omp_get_place_proc_ids(int, int*) noexcept;
omp_proc_bind_t omp_get_proc_bind() noexcept;
void omp_set_affinity_format(const char*) noexcept;

// Devices, of which the host is the only one.
int omp_get_default_device() noexcept;
int omp_get_device_num() noexcept;
int omp_get_initial_device() noexcept;
int omp_get_num_devices() noexcept;
int omp_is_initial_device() noexcept;
void omp_set_default_device(int) noexcept;

// Locks.
void omp_destroy_lock(omp_lock_t*) noexcept;
void omp_destroy_nest_lock(omp_nest_lock_t*) noexcept;
void omp_init_lock(omp_lock_t*) noexcept;
void omp_init_nest_lock(omp_nest_lock_t*) noexcept;
void omp_set_lock(omp_lock_t*) noexcept;
void omp_set_nest_lock(omp_nest_lock_t*) noexcept;
int omp_test_lock(omp_lock_t*) noexcept;
int omp_test_nest_lock(omp_nest_lock_t*) noexcept;
void omp_unset_lock(omp_lock_t*) noexcept;
void omp_unset_nest_lock(omp_nest_lock_t*) noexcept;

// Memory.
void* omp_aligned_alloc(size_t, size_t, omp_allocator_handle_t = omp_null_allocator) noexcept;
void* omp_alloc(size_t, omp_allocator_handle_t = omp_null_allocator) noexcept;
void* omp_calloc(size_t, size_t, omp_allocator_handle_t = omp_null_allocator) noexcept;
void omp_free(void*, omp_allocator_handle_t = omp_null_allocator) noexcept;
omp_allocator_handle_t omp_get_default_allocator() noexcept;
void omp_set_default_allocator(omp_allocator_handle_t) noexcept;

// Time.
double omp_get_wtick() noexcept;
double omp_get_wtime() noexcept;
}

// libgomp does not have these two, and a hint may be ignored.
inline void omp_init_lock_with_hint(omp_lock_t* lock, omp_sync_hint_t) { omp_init_lock(lock); }
inline void omp_init_nest_lock_with_hint(omp_nest_lock_t* lock, omp_sync_hint_t) {
  omp_init_nest_lock(lock);
}
