#include "tenure/properties/worker/supervisor.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/personality.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <thread>

#include "tenure/properties/worker/autopsy.hpp"
#include "tenure/properties/worker/stack_walker.hpp"

namespace tenure {
namespace {

using namespace std::chrono_literals;
using Sight = Watchdog::Sight;

constexpr off_t output_end_bytes = mib;  // Ruby's account of a crash takes some 50K

struct Whereabouts {
  explicit Whereabouts(const Board& board)
      : in_case(board.stage == Board::Stage::in_case),
        closing(board.position.closing),
        step(board.position.step),
        statement(board.position.statement) {}

  [[nodiscard]] Violation added_to(Violation violation) const {
    if (!in_case && violation.rule != Rule::memory_blow_up) {
      violation.reasons.emplace_back("no heap was open at the time");
    }
    violation.step = in_case ? step : 0;
    if (in_case && closing) {
      violation.expected = "to close the heap, after the last step";
    } else if (violation.step != 0) {
      violation.statement = statement;
    }
    return violation;
  }

  bool in_case;
  bool closing;
  std::uint64_t step;
  std::uint64_t statement;
};

}  // namespace

bool addresses_are_fixed() {
  constexpr unsigned long current = 0xffffffff;
  return personality(personality(current) | ADDR_NO_RANDOMIZE) != -1 ||
         std::ifstream("/proc/sys/kernel/randomize_va_space").get() == '0';
}

void Killed::note(int times_in_a_row) const {
  constexpr int most_times = 4;
  if (times_in_a_row < most_times) {
    std::fprintf(stderr, "note: %s; trying again in a fresh process\n", account.c_str());
    return;
  }
  throw InputError(fmt::format(
      "{}, and that is {} times in a row: either a memory limit is too low, or the subject sends "
      "that signal itself",
      account, times_in_a_row));
}

void Supervisor::launch(const Process::Launch& extras) {
  stop();
  auto [ours, theirs] = socket_pair();
  socket_ = std::move(ours);
  empty(output_);
  board_->reset();
  board_->output_start = 0;
  board_->may_dump_core = spec_.may_dump_core;
  board_->seeks_leaks = spec_.sanitized;

  Process::Launch launch{{libexec_directory() / "tenure-worker"},
                         spec_.environment(),
                         {output_.get(), output_.get(), theirs.get(), board_.file().get()}};
  const auto append = [](auto& to, const auto& more) {
    to.insert(to.end(), more.begin(), more.end());
  };
  if (spec_.runs_in_fuzzer()) launch.command.push_back(spec_.program);
  append(launch.command, extras.command);
  append(launch.descriptors, extras.descriptors);
  append(launch.environment, extras.environment);
  launch.environment.push_back(fmt::format("{}={}", protocol::parent_variable, getpid()));
  addresses_are_fixed();
  keeper_.emplace(launch);
}

Profile Supervisor::start(const Process::Launch& extras, const OnTick& on_tick) {
  constexpr int most_tries = 20;  // older ASan dies at random where 32 bits are randomized
  for (int tries = 1, kills = 0;; ++tries) {
    try {
      launch(extras);
      auto outcome = await(Patience::full(true, spec_.timeout), on_tick);
      if (auto* message = std::get_if<protocol::Message>(&outcome)) {
        protocol::Reply greeting;
        (*message)(greeting);
        if (!greeting.error) return std::move(greeting.profile);
        stop();
        throw InputError(*greeting.error);
      }
      const Violation& end = std::get<Violation>(outcome);
      if (board_->stage == Board::Stage::starting && end.rule == Rule::crash && tries < most_tries)
        continue;
      std::string text = fmt::format("subject {} did not load: {}", spec_.name, end.actual);
      for (const std::string& reason : end.reasons) text += "\n  " + reason;
      if (spec_.program.extension() == ".fuzzer" && board_->stage == Board::Stage::starting) {
        text += fmt::format("\n  if {} was built with another release of Tenure, build it again",
                            spec_.program.string());
      }
      throw InputError(text);
    } catch (const Killed& killed) {
      killed.note(++kills);
    }
  }
}

void Supervisor::stop() {
  if (keeper_ && !keeper_->poll()) {
    kill(keeper_->id(), SIGTERM);
    kill(keeper_->id(), SIGCONT);
    keeper_->wait();
  }
  keeper_.reset();
}

// The subject can write to the board too, and no signal may go to a stranger.
pid_t Supervisor::subject_process() const {
  const pid_t claimed = board_->process;
  return descends_from(claimed, keeper_->id()) ? claimed : keeper_->id();
}

double Supervisor::cpu_seconds() const {
  return keeper_ ? processor_time_of(subject_process()).count() : 0;
}

void Supervisor::send(protocol::Message& message) const {
  empty(output_);
  board_->output_start = 0;
  (void)message.send(socket_.get());
}

std::string Supervisor::output() const {
  return both_ends_of(output_, board_->output_start, output_end_bytes);
}

Violation Supervisor::ended_with(Violation violation) {
  stop();
  violation.output = output();
  return violation;
}

Violation Supervisor::death() {
  // The keeper holds the socket too, so it has ended, unless the subject wrote nonsense there.
  kill(keeper_->id(), SIGTERM);
  const int status = keeper_->wait();
  stop();
  const Whereabouts where(*board_);
  if (board_->stage == Board::Stage::out_of_memory)
    throw InputError("there is not enough memory to check this scenario");
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    throw Killed{fmt::format("the process of subject {} was killed by SIGKILL{}", spec_.name,
                             where.in_case ? fmt::format(" in step {}", where.step) : "")};
  }
  if (board_->stage == Board::Stage::seeking_leak) {
    throw InputError(fmt::format(
        "subject {} keeps more memory after each close(), and LeakSanitizer, which needs ptrace, "
        "could not tell whether that is a leak: allow ptrace, or set ASAN_OPTIONS=detect_leaks=0",
        spec_.name));
  }
  return where.added_to(death_by(status, subject_frames(board_->stack, *board_, spec_), output()));
}

std::variant<protocol::Message, Violation> Supervisor::await(const Patience& patience,
                                                             const OnTick& on_tick) {
  Watchdog watchdog(*board_, patience);
  while (true) {
    pollfd socket{socket_.get(), POLLIN};
    const bool readable = poll(&socket, 1, Watchdog::tick.count()) > 0;
    // Also when messages come faster than ticks, since memory may be growing all the while.
    const auto now = std::chrono::steady_clock::now();
    if (!readable || now >= next_look_) {
      next_look_ = now + Watchdog::tick;
      board_->weight.wanted = true;
      keep_both_ends(output_, board_->output_start, output_end_bytes);
      const Sight sight = board_->condemned ? Sight::busy : watchdog.look(subject_process());
      longest_step_.computing = std::max(longest_step_.computing, watchdog.longest().computing);
      longest_step_.sleeping = std::max(longest_step_.sleeping, watchdog.longest().sleeping);
      if (sight > Sight::busy) {
        if (auto end = give_up(sight, watchdog, patience, on_tick)) return ended_with(*end);
      }
      if (!readable) on_tick(sight == Sight::moved);
    }
    if (!readable) continue;
    if (auto message = protocol::Message::receive(socket_.get())) return std::move(*message);
    return ended_with(death());
  }
}

// Waits for a sample, and then until its calls have stopped returning.
void Supervisor::take_stack(int signal, const Patience& patience, const OnTick& on_tick) {
  const pid_t process = subject_process();
  if (process == keeper_->id() || board_->stage < Board::Stage::loading) return;
  board_->returns = 0;
  tgkill(process, process, signal);
  const StepTime quiet{std::clamp<StepTime::Seconds>(patience.step.computing / 8, 10ms, 500ms),
                       std::clamp<StepTime::Seconds>(patience.step.sleeping / 8, 20ms, 1250ms),
                       1ms};
  Stopwatch since_return;
  Stopwatch in_all;
  for (std::uint64_t returns = 0; descends_from(process, keeper_->id());) {
    std::this_thread::sleep_for(Watchdog::tick / 4);
    on_tick(false);
    if (board_->returns != std::exchange(returns, board_->returns)) since_return = {};
    if (returns != 0 && signal == sample_signal()) return;
    const StepTime& spent = since_return.look(process);
    const StepTime limit = returns == 0 ? StepTime{100ms, 100ms, 100ms} : quiet;
    if (spent.computing > limit.computing || spent.sleeping > limit.sleeping ||
        spent.blocked > limit.blocked || in_all.look(process).computing > 2s) {
      return;
    }
  }
}

// Empty if the step has ended after all.
std::optional<Violation> Supervisor::give_up(Sight sight, const Watchdog& watchdog,
                                             const Patience& patience, const OnTick& on_tick) {
  board_->condemned = true;
  const Whereabouts where(*board_);
  if (sight == Sight::leaking) {
    return leak_of(board_->weight.last - board_->weight.first, board_->weight.heaps);
  }
  if (sight == Sight::growing) {
    take_stack(sample_signal(), patience, on_tick);
    return where.added_to(blow_up_in(subject_frames(board_->stack, *board_, spec_)));
  }
  if (watchdog.has_moved()) {
    board_->condemned = false;
    return std::nullopt;
  }
  take_stack(follow_signal(), patience, on_tick);
  // It would go on taking a processor while its frames are looked up.
  if (const pid_t process = subject_process(); process != keeper_->id()) kill(process, SIGSTOP);
  std::vector<Frame> frames = subject_frames(board_->lasting, *board_, spec_);
  if (frames.empty()) {
    // Its calls have all returned, or cannot be followed. Only the outermost is then no chance.
    frames = subject_frames(board_->stack, *board_, spec_);
    if (sight == Sight::running && !frames.empty()) frames = {frames.back()};
  }
  return where.added_to(hang_in(std::move(frames), sight == Sight::running
                                                       ? "it was still running"
                                                       : "it was still waiting"));
}

}  // namespace tenure
