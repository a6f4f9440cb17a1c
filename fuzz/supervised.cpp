#include "tenure/fuzz/supervised.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "tenure/properties/worker/process.hpp"

extern "C" __attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)());

namespace tenure::fuzz {
namespace {

using namespace std::chrono_literals;

Supervised* self = nullptr;  // for handlers

bool exits_cleanly(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

// Tells most crashes apart, without symbols.
std::uint64_t hash_of_stack(const tenure_subject& subject) {
  Dl_info module{};
  dladdr(reinterpret_cast<void*>(subject.allocate), &module);
  std::array<void*, 12> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  std::uint64_t hash = 0;
  for (int i = 0; i < depth; ++i) {
    Dl_info frame{};
    if (dladdr(frames[i], &frame) == 0 || frame.dli_fbase != module.dli_fbase) continue;
    hash = hash * 1'000'003 + (static_cast<char*>(frames[i]) - static_cast<char*>(frame.dli_fbase));
  }
  return hash;
}

}  // namespace

bool Supervised::is_wanted() { return std::getenv(inbox_variable) != nullptr; }

Supervised::Supervised(Target& target) : target_(target), inbox_(std::getenv(inbox_variable)) {
  scoreboard_ = static_cast<Scoreboard*>(map_shared(scoreboard_descriptor, sizeof(Scoreboard)));
  self = this;
  hash_of_stack(target.subject());  // the first backtrace allocates
  // When libFuzzer merges corpora, it runs this program again through a shell.
  die_with(getppid());
  if (kill(scoreboard_->campaign, 0) != 0) std::_Exit(2);
}

// Also starts the watchdog, since neither is inherited.
void Supervised::die_with(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) std::_Exit(2);
  Watchdog::start_timer(on_tick);
}

void Supervised::on_death() {
  if (!self->running_) std::_Exit(1);
  self->inbox_.post("crash", hash_of_stack(self->target_.subject()), *self->running_);
  ++self->scoreboard_->failing_runs;
  if (self->life_ == 0) self->scoreboard_->corpus_kills = true;
  std::_Exit(restart_status);
}

void Supervised::on_tick(int /*signal*/) {
  if (!self->running_) return self->watchdog_.rest();
  const char* kind = self->watchdog_.look(self->target_.position(), self->scoreboard_->patience);
  if (kind == nullptr) return;
  self->inbox_.post(kind, 0, *self->running_);
  if (self->scoreboard_->stalls_fail) ++self->scoreboard_->failing_runs;
  if (self->life_ == 0) self->scoreboard_->corpus_kills = true;
  std::_Exit(restart_status);
}

void Supervised::check(std::string_view input, Features features) {
  // libFuzzer sets a callback of its own after our start-up, and so before the first run.
  if (runs_++ == 0 && __sanitizer_set_death_callback != nullptr)
    __sanitizer_set_death_callback(on_death);
  running_ = input;
  const std::optional<Violation> violation = target_.run(input, features);
  running_.reset();
  scoreboard_->steps += target_.position().step;
  if (!violation) return;
  ++scoreboard_->failing_runs;
  std::ranges::fill(features, 0);
  if (posted_.insert(violation->signature()).second) {
    inbox_.post("violation", std::hash<std::string>{}(violation->signature()), input);
  }
}

bool Supervised::survives_in_a_copy(std::string_view input, Features features) {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child != 0) return child > 0 && exits_cleanly(child);
  die_with(parent);
  check(input, features);
  std::_Exit(0);
}

void Supervised::run(std::string_view input, Features features) {
  ++scoreboard_->runs;
  if (life_ == 0 && scoreboard_->corpus_kills && !survives_in_a_copy(input, features)) return;
  check(input, features);
}

// The first call comes when the corpus is loaded. From then on this process only makes copies.
std::uint64_t Supervised::start_mutating() {
  if (life_ != 0) return life_;
  const auto loaded = std::chrono::steady_clock::now();
  const auto stale = loaded + std::max<std::chrono::nanoseconds>(10s, 10 * (loaded - start_));
  for (const pid_t parent = getpid(); std::chrono::steady_clock::now() < stale;) {
    life_ = ++scoreboard_->lives;
    const pid_t child = fork();
    if (child == 0) {
      die_with(parent);
      return life_;
    }
    if (child < 0 || exits_cleanly(child)) break;
  }
  std::_Exit(restart_status);  // the campaign starts another, which loads what the copies found
}

}  // namespace tenure::fuzz
