// Measures CPU time and heap use.

#ifndef MEASURE_HPP_
#define MEASURE_HPP_

#include <malloc.h>
#include <time.h>

#include <algorithm>
#include <future>
#include <vector>

namespace bench
{

inline double get_thread_cpu_ns()
{
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e9 * time.tv_sec + time.tv_nsec;
}

/// Returns the CPU nanoseconds of one call of `operation(index)`, as `index` cycles over
/// [0, index_count). The result is the median over batches of at least kMinBatchNs.
template<typename Operation>
double time_operation(size_t index_count, Operation && operation)
{
  constexpr double kMinBatchNs = 1e6, kWarmUpNs = 5e7, kSamplingNs = 1e8;
  size_t index = 0, batch_size = 1;
  const auto time_batch = [&] {
      const double start_ns = get_thread_cpu_ns();
      for (size_t iteration = 0; iteration < batch_size; ++iteration) {
        operation(index);
        index = index + 1 == index_count ? 0 : index + 1;
      }
      return get_thread_cpu_ns() - start_ns;
    };

  // The warm-up fills lazily built caches, and determines the batch size.
  for (const double end_ns = get_thread_cpu_ns() + kWarmUpNs; get_thread_cpu_ns() < end_ns; ) {
    if (time_batch() < kMinBatchNs) {
      batch_size *= 2;
    }
  }
  std::vector<double> samples;
  for (double elapsed_ns = 0; elapsed_ns < kSamplingNs; elapsed_ns += samples.back()) {
    samples.push_back(time_batch());
  }
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2] / batch_size;
}

/// Runs `operation`, and returns the heap bytes then in use, including malloc's overhead. It runs
/// on a new thread, because glibc counts a thread's cache of free blocks as in use until it exits.
template<typename Operation>
double measure_heap_bytes(Operation && operation)
{
  std::async(std::launch::async, operation).get();
  const struct mallinfo2 statistics = mallinfo2();
  return statistics.uordblks + statistics.hblkhd;
}

}  // namespace bench

#endif  // MEASURE_HPP_
