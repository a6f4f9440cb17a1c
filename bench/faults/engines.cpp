#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <thread>

#include "tenure/fuzz/encoding.hpp"
#include "tenure/properties/search/case_source.hpp"
#include "tenure/properties/search/measure.hpp"
#include "tenure/properties/search/pipeline.hpp"
#include "tenure/properties/search/search.hpp"
#include "tenure/properties/shrinker/shrinker.hpp"
#include "trial.hpp"

namespace tenure::bench {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// A libFuzzer binary's start-up varies by about this much, so no shorter search can be told.
constexpr double resolution_seconds = 0.005;

double seconds_of(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

// Its own, and that of the children that it has waited for.
double family_seconds(const Process& process) {
  std::ifstream stat(fmt::format("/proc/{}/stat", process.id()));
  std::string skipped;
  for (int field = 1; field < 16; ++field) stat >> skipped;
  double user_ticks = 0;
  double system_ticks = 0;
  stat >> user_ticks >> system_ticks;
  return process.cpu_seconds() +
         (user_ticks + system_ticks) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

// A libFuzzer binary, with no corpus. Its own limits go by the clock, so ours take their place.
// Inputs may be of any length from the start, since the settings alone take some twenty bytes.
class Fuzzer {
 public:
  Fuzzer(const Trial& trial, fs::path program)
      : trial_(trial),
        program_(std::move(program)),
        worker_(find_subject("fault:" + trial.fault.name, true)) {
    fs::create_directories(folder_);
  }
  Fuzzer(const Fuzzer&) = delete;
  Fuzzer& operator=(const Fuzzer&) = delete;
  ~Fuzzer() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  Catch search() {
    const double start_up = run({"-runs=0"}, trial_.limit_seconds).seconds;
    const Run whole = run({"-exact_artifact_path=" + found_}, start_up + trial_.limit_seconds);
    Catch result{.seconds = trial_.limit_seconds, .cases = whole.cases};
    const std::optional<Finding> finding = confirm(found_);
    if (!finding && !whole.stopped) throw InputError("a finding does not repeat:\n" + whole.output);
    if (!finding) return result;

    // Replaying the input costs what starting and reporting did. A hang ran into the limit, so it
    // is timed by the same search, ended just before it.
    const double seconds =
        whole.stopped
            ? run({fmt::format("-runs={}", whole.cases - 1)}, whole.seconds).seconds - start_up
            : whole.seconds - run({found_}, whole.seconds).seconds;
    result.seconds = std::max(seconds, resolution_seconds);
    result.counterexample = finding->scenario;
    violation_ = finding->violation;
    return result;
  }

  // Without sanitizers if it fails without them, which is several times faster.
  Scenario shrunk(const Scenario& scenario) {
    Worker plain(trial_.subject());
    const auto seen = plain.check(scenario, {.lenient = true}).violation;
    return investigate(seen ? plain : worker_, {scenario, seen.value_or(violation_)},
                       {.keep_policy = false})
        .scenario;
  }

  Scenario minimized(const Scenario& scenario) {
    const std::string smallest = folder_ / "smallest";
    run({"-minimize_crash=1", "-runs=10000", "-timeout=10", "-exact_artifact_path=" + smallest,
         found_},
        shrinking_seconds);
    const std::optional<Finding> finding = confirm(smallest);
    return finding ? finding->scenario : scenario;
  }

 private:
  struct Run {
    double seconds = 0;
    std::uint64_t cases = 0;
    bool stopped = false;
    std::string output;
  };

  Run run(std::vector<std::string> command, double limit_seconds) {
    command.insert(command.begin(),
                   {program_, fmt::format("-seed={}", trial_.seed), "-print_final_stats=1",
                    "-len_control=0", fmt::format("-max_len={}", max_input_bytes),
                    fmt::format("-artifact_prefix={}/", folder_.string())});
    std::vector<std::string> environment = worker_.spec().environment();
    environment.insert(environment.end(),
                       {"ASAN_OPTIONS=symbolize=0", "UBSAN_OPTIONS=symbolize=0"});
    const Descriptor output = scratch_file();
    const double start = seconds_of(RUSAGE_CHILDREN);
    Run result;
    {
      Process process({command, environment, {output.get(), output.get()}});
      // So that it ends even if this process is killed. This limit goes by a coarser clock.
      const auto most_seconds = 2 * static_cast<rlim_t>(limit_seconds) + 5;
      const rlimit backstop{most_seconds, most_seconds};
      prlimit(process.id(), RLIMIT_CPU, &backstop, nullptr);
      while (!process.poll() && family_seconds(process) < limit_seconds) {
        std::this_thread::sleep_for(20ms);
      }
      result.stopped = !process.poll();
      // On this signal libFuzzer saves the input that it is running, which may be a hang.
      if (result.stopped) kill(-process.id(), SIGABRT);
      for (int tick = 0; tick < 3000 && !process.poll(); ++tick) std::this_thread::sleep_for(20ms);
    }
    result.seconds = seconds_of(RUSAGE_CHILDREN) - start;
    result.output = tail_of(output, 8 * kib);
    constexpr std::string_view label = "stat::number_of_executed_units:";
    if (const std::size_t at = result.output.rfind(label); at != std::string::npos) {
      result.cases = std::stoull(result.output.substr(at + label.size()));
    }
    return result;
  }

  std::optional<Finding> confirm(const std::string& input) {
    if (!fs::exists(input)) return std::nullopt;
    const Plan plan{worker_.probed_profile()};
    std::ifstream file(input, std::ios::binary);
    Scenario scenario = decode(std::string(std::istreambuf_iterator(file), {}));
    fuzz::fit(scenario, plan);
    const auto violation = worker_.check(scenario, {.lenient = true}).violation;
    if (!violation) return std::nullopt;
    return Finding{fuzz::runnable(scenario, plan.profile), *violation};
  }

  const Trial& trial_;
  fs::path program_;
  Worker worker_;
  fs::path folder_ = fs::temp_directory_path() / fmt::format("tenure-bench-faults-{}", getpid());
  std::string found_ = folder_ / "found";
  Violation violation_;
};

}  // namespace

double processor_seconds(const Worker& worker) {
  return seconds_of(RUSAGE_SELF) + seconds_of(RUSAGE_CHILDREN) + worker.cpu_seconds();
}

// The cases of `tenure check`, in its order.
Catch with_rapidcheck(const Trial& trial) {
  constexpr std::uint64_t batch = 256;
  Worker worker(trial.subject());
  Plan plan{worker.probed_profile()};
  const double start = processor_seconds(worker);
  CaseSource source{plan, trial.seed};
  source.prepare(unmeasured_cases, worker);
  Catch result;
  std::optional<Worker::Stop> stop;
  while (!stop && result.seconds < trial.limit_seconds) {
    stop = worker.search(source.packed(result.cases), result.cases, batch);
    result.cases = stop ? stop->index + 1 : result.cases + batch;
    result.seconds = processor_seconds(worker) - start;
  }
  if (!stop) return result;
  result.at_defaults = !trial.fault.needs_sanitizer && result.cases <= default_cases(plan);
  const Scenario found = source.make(stop->index).scenario;
  result.counterexample =
      investigate(worker, {found, stop->violation}, {.keep_policy = false}).scenario;
  return result;
}

Catch with_libfuzzer(const Trial& trial) {
  Fuzzer fuzzer(trial, libexec_directory() / "tenure-fuzzer");
  Catch result = fuzzer.search();
  if (result.counterexample) result.counterexample = fuzzer.shrunk(*result.counterexample);
  return result;
}

Catch with_plain_bytes(const Trial& trial) {
  Fuzzer fuzzer(trial, libexec_directory() / "plain-bytes-fuzzer");
  Catch result = fuzzer.search();
  if (result.counterexample) result.counterexample = fuzzer.minimized(*result.counterexample);
  return result;
}

}  // namespace tenure::bench
