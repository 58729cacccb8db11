// OpenMP's run-time calls for clang, which may have no omp.h and cannot read gcc's. The
// functions are those of the host compiler's library, which links the program.
#pragma once

extern "C" {
int omp_get_dynamic() noexcept;
int omp_get_level() noexcept;
int omp_get_max_threads() noexcept;
int omp_get_nested() noexcept;
int omp_get_num_procs() noexcept;
int omp_get_num_threads() noexcept;
int omp_get_thread_limit() noexcept;
int omp_get_thread_num() noexcept;
double omp_get_wtick() noexcept;
double omp_get_wtime() noexcept;
int omp_in_parallel() noexcept;
void omp_set_dynamic(int) noexcept;
void omp_set_nested(int) noexcept;
void omp_set_num_threads(int) noexcept;
}
