#include "tenure/properties/worker/worker.hpp"

#include <fmt/format.h>

#include <csignal>

#include "tenure/properties/checker/probe.hpp"
#include "tenure/properties/worker/autopsy.hpp"
#include "tenure/properties/worker/tracer.hpp"

namespace tenure {

using namespace protocol;

std::atomic<bool> interrupted = false;

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

void Worker::restart() { supervisor_.stop(); }

void Worker::tick(bool may_end) const {
  if (interrupted) throw Interrupted{};
  if (heartbeat) heartbeat();
  if (may_end && deadline && std::chrono::steady_clock::now() >= *deadline) throw OutOfTime{};
}

void Worker::start(const Process::Launch& extras) {
  try {
    Profile declared = supervisor_.start(extras, [this](bool) { tick(false); });
    if (!profile_) profile_ = std::move(declared);
  } catch (...) {
    restart();
    throw;
  }
}

Patience Worker::patience(bool impatient) const {
  using namespace std::chrono_literals;
  const bool is_jvm = profile_ && profile_->has(TENURE_IS_JVM);
  Patience patience = Patience::full(spec().sanitized || is_jvm, spec().timeout);
  if (!impatient) return patience;
  // A subject that is slow by nature must not seem to hang at every attempt.
  const auto shorten = [](StepTime::Seconds& limit, StepTime::Seconds least,
                          StepTime::Seconds seen) {
    limit = std::min(limit, std::max(least, 2 * seen));
  };
  StepTime& step = patience.step;
  shorten(step.computing, spec().sanitized || is_jvm ? 200ms : 50ms, longest_step_.computing);
  shorten(step.sleeping, is_jvm ? 3000ms : 100ms, longest_step_.sleeping);
  shorten(step.blocked, 20ms, 0s);
  return patience;
}

Reply Worker::ask(Message& request, bool impatient) {
  tick(true);
  if (!supervisor_.is_running()) start();
  Patience allowed = patience(impatient);
  allowed.input_bytes = request.size();
  Reply reply;
  try {
    supervisor_.send(request);
    auto outcome = supervisor_.await(allowed, [this](bool moved) { tick(moved); });
    if (auto* message = std::get_if<Message>(&outcome)) {
      (*message)(reply);
      if (reply.verdict.violation) reply.verdict.violation->output = supervisor_.output();
    } else {
      reply.verdict.violation = std::get<Violation>(std::move(outcome));
    }
  } catch (...) {
    restart();
    throw;
  }
  if (!impatient) longest_step_ = supervisor_.longest_step();
  if (profile().has(TENURE_PROCESS_PER_CASE)) restart();
  if (reply.error_line) throw StatementError(*reply.error_line, reply.error.value_or(""));
  if (reply.error) throw InputError(*reply.error);
  return reply;
}

const Profile& Worker::profile() {
  while (!profile_) start();
  return *profile_;
}

Profile Worker::probed_profile() {
  Profile probed = probe(profile(), [this](const Scenario& empty) { return check(empty, {}); });
  take_tally();
  return probed;
}

Verdict Worker::check(const Scenario& scenario, const Options& options) {
  profile();
  Request request = Request::check;
  Message message;
  {
    CheckRequest job{scenario,      options.lenient, options.log_path, options.fuel,
                     options.hasty, options.claims,  options.runs};
    message(request, job);
  }
  for (int kills = 0;;) {
    try {
      const bool is_fresh = !supervisor_.is_running();
      Verdict verdict = ask(message, options.impatient).verdict;
      verdict.runs = std::min(unfinished_case() + 1, options.runs);
      if (!verdict.violation) return verdict;
      // What earlier heaps left behind is no fault of this scenario's.
      if (!is_fresh && is_leak(*verdict.violation)) continue;
      if (!options.impatient && lacks_stack(*verdict.violation))
        seek_stack(*verdict.violation, {scenario, options.lenient});
      return verdict;
    } catch (const Killed& killed) {
      killed.note(++kills);
    }
  }
}

// Only a subject that has crashed is traced, so tracing can neither slow nor fail a sound one.
void Worker::seek_stack(Violation& crash, CheckRequest job) {
  const Tally counted = take_tally();
  try {
    start({.environment = {fmt::format("{}=1", trace_variable)}});
    supervisor_.board().seeks_leaks = false;  // LeakSanitizer would have to trace it too
    Request request = Request::check;
    if (const auto traced = ask(Message()(request, job), false).verdict.violation)
      add_stack(crash, *traced);
  } catch (...) {  // NOLINT(bugprone-empty-catch)
    // Whatever cut it short, the crash stands.
  }
  restart();
  supervisor_.board().tally = counted;
}

std::optional<Worker::Stop> Worker::search(const std::string& source, std::uint64_t first,
                                           std::uint64_t count, bool impatient) {
  const std::uint64_t end = first + count;
  int kills = 0;  // in the case `next`
  for (std::uint64_t next = first; next < end;) {
    Request request = Request::search;
    SearchRequest job{source, next, profile().has(TENURE_PROCESS_PER_CASE) ? 1 : end - next};
    supervisor_.board().case_index = next;
    // The subject can write to the board too.
    const auto reached = [&] {
      return std::clamp(unfinished_case(), job.first, job.first + job.count - 1);
    };
    try {
      auto violation = ask(Message()(request, job), impatient).verdict.violation;
      if (violation && is_leak(*violation)) {
        throw InputError(fmt::format("subject {}: {}, and {}: {}", spec().name, violation->frame,
                                     violation->actual, violation->reasons.front()));
      }
      if (violation) return Stop{reached(), std::move(*violation)};
      next += job.count;
      kills = 0;
    } catch (const Killed& killed) {
      kills = reached() == next ? kills + 1 : 1;
      killed.note(kills);
      next = reached();
    }
  }
  return std::nullopt;
}

Tally Worker::take_tally() { return std::exchange(supervisor_.board().tally, {}); }

}  // namespace tenure
