#include "tenure/properties/worker/subject_process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "tenure/properties/worker/activity.hpp"
#include "tenure/properties/worker/process.hpp"
#include "tenure/properties/worker/stack_walker.hpp"

namespace tenure {

bool SubjectProcess::is_wanted() { return std::getenv(protocol::parent_variable) != nullptr; }

SubjectProcess::SubjectProcess(Describe linked_in)
    : board_(*static_cast<Board*>(map_shared(protocol::board_descriptor, sizeof(Board)))) {
  close(protocol::board_descriptor);
  fcntl(protocol::socket_descriptor, F_SETFD, FD_CLOEXEC);
  take_board(false);
  walk_stacks_onto(board_);
  walk_stack_at_exit();
  board_.stage = Board::Stage::loading;
  protocol::Reply greeting;
  try {
    subject_ = load_subject(linked_in);
    greeting.profile = profile_ = profile_of(subject_);
  } catch (const InputError& error) {
    greeting.error = error.what();
  }
  board_.stage = Board::Stage::between_cases;
  send(protocol::Message()(greeting));
  if (greeting.error) _exit(2);
}

// A process that the subject forks does not get the board, so if it strays into the checker it
// dies.
void SubjectProcess::take_board(bool as_copy) {
  madvise(&board_, sizeof board_, MADV_DONTFORK);
  board_.process = process_ = getpid();
  board_.is_copy = as_copy;
}

protocol::Message SubjectProcess::receive() {
  auto message = protocol::Message::receive(protocol::socket_descriptor);
  if (!message) _exit(0);
  return std::move(*message);
}

void SubjectProcess::send(protocol::Message& message) const {
  std::fflush(nullptr);
  if (getpid() != process_ || !message.send(protocol::socket_descriptor)) _exit(0);
}

SubjectProcess::Case::Case(Board& board) : board_(board) {
  board_.position.step = 0;
  board_.position.closing = false;
  board_.position.beat();
  board_.stage = Board::Stage::in_case;
}

SubjectProcess::Case::~Case() {
  board_.position.beat();
  std::atomic_thread_fence(std::memory_order_seq_cst);
  while (board_.condemned) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  board_.stage = Board::Stage::between_cases;
  Board::Weight& weight = board_.weight;
  weight.largest_heap = std::max(weight.largest_heap.load(), board_.position.heap_bytes.load());
  if (++weight.heaps != 1 && !weight.wanted.exchange(false)) return;
  weight.last = resident_bytes_of(getpid());
  if (weight.heaps == 1) weight.first = weight.last.load();
}

bool SubjectProcess::can_be_copied() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}) == 1;
}

std::optional<int> SubjectProcess::fork_copy() {
  madvise(&board_, sizeof board_, MADV_DOFORK);
  board_.weight.reset();
  const pid_t copy = fork();
  if (copy < 0) throw InputError(std::string("cannot fork: ") + std::strerror(errno));
  if (copy == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    take_board(true);
    return std::nullopt;
  }
  int status = 0;
  while (waitpid(copy, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

void SubjectProcess::resume() {
  board_.reset();
  board_.stage = Board::Stage::between_cases;
  take_board(false);
}

}  // namespace tenure
