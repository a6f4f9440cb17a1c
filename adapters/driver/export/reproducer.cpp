#include "reproducer.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "program.hpp"
#include "tenure/adapters/driver/channel.hpp"
#include "tenure/properties/worker/autopsy.hpp"

namespace tenure::driver {
namespace {

using Clock = std::chrono::steady_clock;

// Runs programs as a user would, in a folder that is removed afterwards.
class Bench {
 public:
  Bench(const Launcher& launcher, const SubjectSpec& spec)
      : launcher_(launcher), patience_(spec.timeout.value_or(std::chrono::seconds(20))) {
    std::string folder = std::filesystem::temp_directory_path() / "tenure-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) throw InputError("cannot make a folder like " + folder);
    file_ = std::filesystem::path(folder) / ("program" + launcher.driver().extension().string());
    forbid_core_dumps();
  }
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  ~Bench() {
    std::error_code ignored;
    remove_all(file_.parent_path(), ignored);
  }

  // How it failed, if it did.
  [[nodiscard]] std::optional<Violation> run(const std::string& program) const {
    if (!(std::ofstream(file_) << program << std::flush))
      throw InputError("cannot write " + file_.string());
    const Descriptor output = scratch_file();
    Process process(
        {launcher_.command_for(file_), {launcher_.path_variable()}, {output.get(), output.get()}});
    Stopwatch stopwatch;
    while (!process.poll()) {
      if (interrupted) throw Interrupted{};
      std::this_thread::sleep_for(Watchdog::tick / 2);
      const StepTime& spent = stopwatch.look(process.id());
      if (std::max(spent.computing, spent.sleeping) > patience_)
        return hang_in({}, fmt::format("it had not ended after {:g} s", patience_.count()));
      if (resident_bytes_of(process.id()) > 2 * gib) return blow_up_in({});
    }
    if (process.wait() == 0) return std::nullopt;
    return death_by(process.wait(), {}, both_ends_of(output, 0, 64 * kib));
  }

 private:
  const Launcher& launcher_;
  std::chrono::duration<double> patience_;
  std::filesystem::path file_;
};

// Up to the end of the statement that failed, or of the loop that it is in.
Scenario up_to_failure(Scenario scenario, const Violation& violation) {
  std::vector<Statement>& statements = scenario.statements;
  int depth = 0;
  for (std::size_t at = 0; violation.statement && at < statements.size(); ++at) {
    depth += statements[at].op == Op::repeat ? 1 : statements[at].op == Op::end ? -1 : 0;
    if (depth == 0 && at >= *violation.statement) statements.resize(at + 1);
  }
  return scenario;
}

// A driver makes garbage of its own between any two statements, and a program does not.
struct Garbage {
  std::uint64_t objects = 0;
  std::vector<std::size_t> places{};  // each is before that statement, or replaces it if a `press`

  [[nodiscard]] Scenario added_to(Scenario scenario) const {
    std::vector<Statement>& statements = scenario.statements;
    for (auto place = places.rbegin(); place != places.rend(); ++place) {
      auto at = statements.begin() + static_cast<std::ptrdiff_t>(*place);
      if (at == statements.end() || at->op != Op::press)
        at = statements.insert(at, {.op = Op::press, .shape = {Kind::ref_array, 1, 0}});
      at->amount = objects;
    }
    return scenario;
  }
};

// The gaps outside loops, or the last few of very many.
std::vector<std::size_t> gaps_in(const Scenario& scenario) {
  constexpr std::size_t most = 24;
  std::vector<std::size_t> gaps{0};
  for (std::size_t at = 0, depth = 0; const Statement& each : scenario.statements) {
    depth += each.op == Op::repeat ? 1 : each.op == Op::end ? -1 : 0;
    if (++at; depth == 0) gaps.push_back(at);
  }
  return {gaps.end() - static_cast<std::ptrdiff_t>(std::min(gaps.size(), most)), gaps.end()};
}

// Garbage in every gap is the likeliest to work, and garbage in one gap the best to read.
std::optional<Garbage> sweep(const Scenario& scenario, Clock::time_point deadline,
                             const std::function<bool(const Scenario&)>& fails) {
  constexpr std::uint64_t most = 2'000'000;  // several times what any runtime's nursery holds
  const auto works = [&](const Garbage& garbage) {
    return Clock::now() < deadline && fails(garbage.added_to(scenario));
  };
  const std::vector<std::size_t> gaps = gaps_in(scenario);
  for (std::uint64_t objects = 1; objects <= most / 4; objects *= 2) {
    Garbage garbage{objects, gaps};
    if (!works(garbage)) continue;
    for (const std::size_t gap : gaps) {
      Garbage less = garbage;
      std::erase(less.places, gap);
      if (!less.places.empty() && works(less)) garbage = less;
    }
    return garbage;
  }
  // The second pass tries the amounts between those of the first.
  for (const std::uint64_t first : {8, 16, 11, 23}) {
    for (std::uint64_t objects = first; objects <= most; objects *= 4) {
      for (const std::size_t gap : gaps) {
        if (works({objects, {gap}})) return Garbage{objects, {gap}};
      }
    }
  }
  return std::nullopt;
}

std::string told(const Violation& failure) {
  std::string text = failure.actual;
  for (const std::string& reason : failure.reasons) text += "\n  " + reason;
  return text;
}

Reproducer search(Scenario scenario, const std::optional<Violation>& violation, const Bench& bench,
                  const std::function<Program(const Scenario&)>& write,
                  Clock::time_point deadline) {
  constexpr int runs = 10;
  int failures = 0;
  std::optional<Violation> failure;
  const auto measure = [&](const Program& program) {
    int done = failures = 0;
    for (; done < runs && !(failure && is_stall(*failure)); ++done) {
      if (auto seen = bench.run(program.text)) failure = std::move(seen), ++failures;
    }
    return failures == 0
               ? fmt::format("The program passes {} runs.", done)
               : fmt::format("The program fails {} of {} runs: {}", failures, done, told(*failure));
  };

  Program program = write(scenario);
  std::string account = measure(program);
  if (!violation) return {program.text, "The scenario passes. " + account, failures == 0};

  if (failures == 0) {
    const auto fails = [&](const Scenario& each) {
      return bench.run(write(each).text).has_value();
    };
    // What crashed Tenure's look at the heap crashes the collector's too.
    Scenario longer = scenario;
    if (violation->rule == Rule::crash) longer.statements.push_back({.op = Op::gc_full});
    if (longer != scenario && fails(longer)) {
      account = "It takes a full collection at the end. " + measure(program = write(longer));
    } else if (const std::optional<Garbage> garbage = sweep(longer, deadline, fails)) {
      account =
          fmt::format("It takes {} more objects of garbage in {} place{}. {}", garbage->objects,
                      garbage->places.size(), garbage->places.size() == 1 ? "" : "s",
                      measure(program = write(garbage->added_to(longer))));
    } else {
      account += fmt::format(" No amount of garbage made it fail{}.",
                             Clock::now() < deadline ? "" : " before --time was up");
    }
  }
  if (program.unasserted.empty() && violation->rule < Rule::crash) {
    account += fmt::format("\nIt has no assertion, since it cannot see this breach of {}.",
                           name_of(violation->rule));
  }
  // A slip in the driver's templates must not pass for the runtime's bug.
  if (failures != 0 && !program.unasserted.empty() && bench.run(program.unasserted))
    return {program.text, account + "\nIt also fails without its assertions.", false};
  return {program.text, account, failures != 0};
}

}  // namespace

Reproducer reproduce(const Scenario& scenario, const std::optional<Violation>& violation,
                     Worker& worker, std::chrono::duration<double> time) try {
  const Profile& profile = worker.profile();
  const Launcher launcher(worker.spec().argument);
  const Declarations declarations = Channel(launcher).declarations();
  const Language language(launcher.driver(), declarations);
  return search(
      violation ? up_to_failure(scenario, *violation) : scenario, violation,
      Bench(launcher, worker.spec()),
      [&](const Scenario& each) { return write_program(each, violation, profile, language); },
      Clock::now() + std::chrono::duration_cast<Clock::duration>(time));
} catch (const Unusable& error) {
  throw InputError(
      fmt::format("subject {} cannot export this: {}", worker.spec().name, error.what()));
}

}  // namespace tenure::driver
