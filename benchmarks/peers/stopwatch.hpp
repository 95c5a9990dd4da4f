#pragma once

#include <chrono>
#include <cstdio>
#include <ctime>

/// Times a peer written in C++, and prints what `program` in harness/job.py reads.
class Stopwatch {
 public:
  void report(double accuracy) const {
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - wall_;
    std::printf("%.6f %.6f %.12g\n", wall.count(), static_cast<double>(std::clock() - cpu_) / CLOCKS_PER_SEC,
                accuracy);
  }

 private:
  std::chrono::steady_clock::time_point wall_ = std::chrono::steady_clock::now();
  std::clock_t cpu_ = std::clock();
};
