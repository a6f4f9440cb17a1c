#include "tenure/properties/worker/subject_process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

#include "tenure/properties/worker/activity.hpp"
#include "tenure/properties/worker/debugger.hpp"
#include "tenure/properties/worker/process.hpp"
#include "tenure/properties/worker/stack_walker.hpp"

namespace tenure {

bool SubjectProcess::is_wanted() {
  return std::getenv(protocol::parent_variable) != nullptr || is_debugged();
}

SubjectProcess::SubjectProcess(Describe linked_in)
    : board_(*static_cast<Board*>(map_shared(protocol::board_descriptor, sizeof(Board)))) {
  close(protocol::board_descriptor);
  fcntl(protocol::socket_descriptor, F_SETFD, FD_CLOEXEC);
  // If a process that the subject forks strays into the checker, it dies.
  madvise(&board_, sizeof board_, MADV_DONTFORK);
  board_.process = process_;
  if (!board_.may_dump_core) forbid_core_dumps();
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // a crash would lose what a buffer holds
  walk_stacks_onto(board_);
  walk_stack_at_exit();
  watch_allocations();
  board_.stage = Board::Stage::loading;
  protocol::Reply greeting;
  try {
    subject_ = load_subject(linked_in);
    greeting.profile = profile_ = profile_of(subject_);
  } catch (const InputError& error) {
    greeting.error = error.what();
  }
  if (profile_.has(TENURE_PROCESS_PER_CASE | TENURE_IS_JVM)) board_.seeks_leaks = false;
  send(protocol::Message()(greeting));
  if (greeting.error) _exit(2);
}

protocol::Message SubjectProcess::receive() {
  auto message = protocol::Message::receive(protocol::socket_descriptor);
  if (!message) _exit(0);
  return std::move(*message);
}

void SubjectProcess::send(protocol::Message& message) const {
  std::fflush(nullptr);
  board_.stage = Board::Stage::between_cases;
  if (getpid() != process_ || !message.send(protocol::socket_descriptor)) _exit(0);
}

Verdict SubjectProcess::run(const RunCase& run_case) {
  board_.output_start = lseek(STDERR_FILENO, 0, SEEK_END);
  watch_allocations();
  return leak_finder_.run([&](bool again) { return run_once(run_case, again); });
}

Verdict SubjectProcess::run_once(const RunCase& run_case, bool again) {
  board_.position.step = 0;
  board_.position.closing = false;
  board_.position.beat();
  board_.stage = Board::Stage::in_case;
  Verdict verdict = run_case(again);
  board_.position.beat();
  std::atomic_thread_fence(std::memory_order_seq_cst);
  while (board_.condemned) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  board_.stage = Board::Stage::between_cases;

  Board::Weight& weight = board_.weight;
  weight.largest_heap = std::max(weight.largest_heap.load(), board_.position.heap_bytes.load());
  if (++weight.heaps == 1 || weight.wanted.exchange(false))
    weight.last = resident_bytes_of(process_);
  if (weight.heaps == 1) weight.first = weight.last.load();
  return verdict;
}

}  // namespace tenure
