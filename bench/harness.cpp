// The harness, timed as users run it: the `tenure` command, from its start to its end.
#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <nlohmann/json.hpp>

#include "comparisons.hpp"
#include "tenure/properties/worker/process.hpp"
#include "tenure/properties/worker/subjects.hpp"

namespace tenure::bench {
namespace {

namespace fs = std::filesystem;

struct Run {
  std::string output;
  double cpu_seconds;  // of the command and its workers
  double wall_seconds;
  double peak_bytes;  // of the largest of them

  [[nodiscard]] double per_second(const char* key) const {
    return nlohmann::json::parse(output).at(key).get<double>() / cpu_seconds;
  }
};

Run run_tenure(std::vector<std::string> command) {
  command.insert(command.begin(), libexec_directory() / "../../bin/tenure");
  const Descriptor output = scratch_file();
  const Descriptor errors = scratch_file();
  const auto start = std::chrono::steady_clock::now();
  Process process({.command = command, .descriptors = {output.get(), errors.get()}});
  if (process.wait() != 0) throw std::runtime_error("tenure failed:\n" + tail_of(errors, 4096));
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  const rusage& usage = process.usage();
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {tail_of(output, 1 << 20), seconds(usage.ru_utime) + seconds(usage.ru_stime), wall.count(),
          static_cast<double>(usage.ru_maxrss) * 1024};
}

Run run_check(const char* heaps, const char* cases, const char* jobs = "1") {
  return run_tenure(
      {"check", "--json", "--seed", "1", "--heaps", heaps, "--cases", cases, "--jobs", jobs});
}

class ScratchFolder {
 public:
  ScratchFolder() { fs::create_directory(path); }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  const fs::path path = fs::temp_directory_path() / fmt::format("tenure-bench-{}", getpid());
};

// A list of `live` objects, and then `rounds` of three steps that keep it as it is. The heap grows
// with the list, as a user's would.
Run run_scenario(std::uint64_t live, std::uint64_t rounds) {
  const ScratchFolder folder;
  std::ofstream(folder.path / "scale.gc") << fmt::format(
      "heap eden={0} survivor={1} old={2}\nhead = new Object[1]\n"
      "repeat {3} {{\n node = new object(refs=2, bytes=4)\n node[0] = head\n head = node\n}}\n"
      "repeat {4} {{\n x = new byte[40]\n head[1] = x\n new Object[2]\n}}\ngc full\n",
      live * 8, live * 2, live * 64, live, rounds);
  return run_tenure({"check", folder.path / "scale.gc"});
}

}  // namespace

void check_against_rc_state(Report& report) {
  Samples collections;
  Samples steps_per_collection;
  const auto tiny = [&] {
    const Run run = run_check("tiny", "12000");
    collections.push_back(run.per_second("minor_collections") + run.per_second("full_collections"));
    steps_per_collection.push_back(run.per_second("steps") / collections.back());
    return run.per_second("steps");
  };
  const auto large = [] { return run_check("jvm", "60").per_second("steps"); };
  const std::vector<Samples> rates = interleave({tiny, rc_state_rate, large}, report.rounds);
  report.say(
      fmt::format("tenure check on tiny heaps: {:.0f} steps and {:.0f} collections a second, one "
                  "every {:.1f} steps\n"
                  "rc::state on a counter: {:.0f} steps a second\ncheck to rc::state: {}\n"
                  "tenure check on JVM-sized heaps: {:.0f} steps a second",
                  report.figure("check_steps_per_second", rates[0]).median,
                  report.figure("check_collections_per_second", collections).median,
                  report.figure("check_steps_per_collection", steps_per_collection).median,
                  report.figure("rc_state_steps_per_second", rates[1]).median,
                  to_string(report.figure("check_to_rc_state", ratios(rates[0], rates[1]))),
                  report.figure("check_jvm_sized_steps_per_second", rates[2]).median));
}

void check_on_two_cores(Report& report) {
  const std::vector<Samples> times =
      interleave({[] { return run_check("tiny", "16000", "1").wall_seconds; },
                  [] { return run_check("tiny", "16000", "2").wall_seconds; }},
                 report.rounds);
  report.say("Speed with --jobs 2 to that with 1: " +
             to_string(report.figure("two_jobs_to_one", ratios(times[0], times[1]))));
}

void check_at_scale(Report& report) {
  std::array<Samples, 4> peaks;
  const auto trial = [&](std::size_t index, std::uint64_t live, std::uint64_t rounds) {
    return [&peaks, index, live, rounds] {
      const Run run = run_scenario(live, rounds);
      peaks.at(index).push_back(run.peak_bytes);
      return run.cpu_seconds;
    };
  };
  const std::vector<Samples> times =
      interleave({trial(0, 1000, 333'333), trial(1, 1000, 3'333'333), trial(2, 20'000, 20'000),
                  trial(3, 200'000, 200'000)},
                 report.rounds);
  report.say(
      fmt::format("10 million steps ({:.1f} s) to 1 million: time {}, memory {}\n200,000 live "
                  "objects to 20,000: time {}",
                  report.figure("ten_million_steps_seconds", times[1]).median,
                  to_string(report.figure("time_at_ten_times_steps", ratios(times[1], times[0]))),
                  to_string(report.figure("memory_at_ten_times_steps", ratios(peaks[1], peaks[0]))),
                  to_string(report.figure("time_at_ten_times_live", ratios(times[3], times[2])))));
}

void fuzzer_rate(Report& report) {
  const ScratchFolder folder;
  const Run run = run_tenure({"fuzz", "--dir", folder.path, "--time", "20s", "--seed", "1"});
  const auto state = nlohmann::json::parse(std::ifstream(folder.path / "campaign.json"));
  const auto rate = [&](const char* key) {
    return Samples{state.at(key).get<double>() / run.wall_seconds};
  };
  report.say(fmt::format("The fuzzer under ASan and UBSan: {:.0f} steps and {:.0f} inputs a second",
                         report.figure("fuzzer_steps_per_second", rate("steps")).median,
                         report.figure("fuzzer_inputs_per_second", rate("runs")).median));
}

}  // namespace tenure::bench
