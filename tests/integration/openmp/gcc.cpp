// The half of the program that gcc compiles, which must share teams and locks with the other.
#include <omp.h>

void slowly_increment(int& value);

void count_in_gcc(int& named, int& unnamed) {
#pragma omp critical(counter)
  slowly_increment(named);
#pragma omp critical
  slowly_increment(unnamed);
}

int team_in_gcc() { return omp_get_num_threads(); }
