#include "bench.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <fstream>
#include <thread>

#include "tenure/properties/worker/autopsy.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure::driver {

Bench::Bench(const Launcher& launcher, const SubjectSpec& spec)
    : launcher_(launcher), patience_(spec.timeout.value_or(std::chrono::seconds(20))) {
  std::string folder = std::filesystem::temp_directory_path() / "tenure-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw InputError("cannot make a folder like " + folder);
  file_ = std::filesystem::path(folder) / ("program" + launcher.driver().extension().string());
  forbid_core_dumps();
}

Bench::~Bench() {
  std::error_code ignored;
  remove_all(file_.parent_path(), ignored);
}

std::optional<Bench::Failure> Bench::run(const std::string& program) const {
  if (!(std::ofstream(file_) << program << std::flush))
    throw InputError("cannot write " + file_.string());
  const Descriptor output = scratch_file();
  Process process(
      {launcher_.command_for(file_), {launcher_.path_variable()}, {output.get(), output.get()}});
  for (Stopwatch stopwatch; !process.poll(); std::this_thread::sleep_for(Watchdog::tick)) {
    if (interrupted) throw Interrupted{};
    const StepTime& spent = stopwatch.look(process.id());
    if (std::max(spent.computing, spent.sleeping) > patience_)
      return Failure{hang_in({}, fmt::format("it had not ended after {:g} s", patience_.count()))};
    if (resident_bytes_of(process.id()) > 2 * gib) return Failure{blow_up_in({})};
  }
  const int status = process.wait();
  if (status == 0) return std::nullopt;
  const std::string printed = both_ends_of(output, 0, 64 * kib);
  // A shell in between turns a signal into a status above 128.
  Failure failure{death_by(status, {}, printed), WIFSIGNALED(status) || WEXITSTATUS(status) > 128};
  failure.violation.output = printed;
  return failure;
}

// A slip in the driver's templates or marks must not pass for the runtime's bug.
bool Bench::is_like(const Failure& failure, const Program& program,
                    const Violation& violation) const {
  constexpr std::string_view raised = "the driver raised ";
  if (is_stall(violation) || is_stall(failure.violation))
    return is_stall(violation) == is_stall(failure.violation);
  if (failure.is_by_signal) return true;
  if (!program.unasserted.empty()) return !run(program.unasserted);
  if (!violation.actual.starts_with(raised)) return violation.actual == failure.violation.actual;
  const std::vector<std::string_view> words = split(violation.actual, ' ');
  return mentions(failure.violation.output, words.at(std::min<std::size_t>(3, words.size() - 1)));
}

bool Bench::shows(const Program& program, const Violation& violation) const {
  const std::optional<Failure> failure = run(program.text);
  return failure && is_like(*failure, program, violation);
}

Reproducer Bench::measure(const Program& program, const Violation* violation) const {
  std::optional<Failure> last;
  int failures = 0;
  int done = 0;
  // A stall takes too long to wait for again.
  for (; done < runs && !(last && is_stall(last->violation)); ++done) {
    std::optional<Failure> failure = run(program.text);
    failures += failure ? 1 : 0;
    if (failure) last = std::move(failure);
  }
  std::string account = violation == nullptr ? "The scenario passes. " : "";
  if (!last)
    return {program.text, account + fmt::format("The program passes {} runs.", done), 0,
            !violation};
  account +=
      fmt::format("The program fails {} of {} runs: {}", failures, done, last->violation.actual);
  for (const std::string& reason : last->violation.reasons) account += "\n  " + reason;
  const bool is_faithful = violation != nullptr && is_like(*last, program, *violation);
  if (violation != nullptr && !is_faithful)
    account += "\nThat is not how the scenario fails, so the program itself may be wrong.";
  return {program.text, account, failures * runs / done, is_faithful};
}

}  // namespace tenure::driver
