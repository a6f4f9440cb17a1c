// How a peer is spoken to. It is started with a workload's name, and says "done NAME". To "reset"
// it collects everything and says "done ". To "run" it runs the workload, lists its pauses as
// HotSpot's log does, and says "done CHECKSUM".
#pragma once

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <vector>

#include "workload_list.hpp"
#include "workloads.hpp"

namespace tenure::bench {

class PauseLog {
 public:
  void begin() { began_ = Clock::now(); }
  void end(const char* kind) { pauses_.push_back({kind, Clock::now() - began_}); }

  void print_and_clear() {
    for (const Pause& pause : pauses_) {
      std::printf("Pause %s %.4fms\n", pause.kind, pause.length.count());
    }
    pauses_.clear();
  }

 private:
  using Clock = std::chrono::steady_clock;
  struct Pause {
    const char* kind;
    std::chrono::duration<double, std::milli> length;
  };

  Clock::time_point began_;
  std::vector<Pause> pauses_;
};

template <class Runtime>
void serve(const Workload& workload) {
  Workloads<Runtime> workloads(workload);
  Runtime& runtime = workloads.runtime();
  std::printf("done %s\n", Runtime::name);
  for (char command[16]; std::fflush(stdout), std::fgets(command, sizeof command, stdin);) {
    if (std::strcmp(command, "run\n") == 0) {
      const std::uint64_t checksum = workloads.run(workload.name);
      runtime.pauses.print_and_clear();
      std::printf("done %" PRIu64 "\n", checksum);
    } else {
      runtime.collect();
      runtime.pauses.print_and_clear();
      std::printf("done \n");
    }
  }
}

template <class Runtime>
int serve(int argc, char** argv) {
  for (const Workload& workload : all_workloads) {
    if (argc != 2 || std::strcmp(argv[1], workload.name) != 0) continue;
    serve<Runtime>(workload);
    return 0;
  }
  std::fprintf(stderr, "usage: echo run | %s WORKLOAD\n", argv[0]);
  return 2;
}

}  // namespace tenure::bench
