// The other side of a Supervisor: what a process does so that it can be watched.
#pragma once

#include "tenure/properties/worker/board.hpp"
#include "tenure/properties/worker/protocol.hpp"
#include "tenure/properties/worker/subjects.hpp"

namespace tenure {

// A process has one. It exits when the supervisor has gone.
class SubjectProcess {
 public:
  // Whether a supervisor started this process.
  static bool is_wanted();

  // Loads the subject, and tells the supervisor how that went.
  explicit SubjectProcess(Describe linked_in);

  [[nodiscard]] Board& board() const { return board_; }
  [[nodiscard]] const tenure_subject& subject() const { return *subject_; }
  [[nodiscard]] const Profile& profile() const { return profile_; }

  static protocol::Message receive();
  void send(protocol::Message& message) const;

  // Lasts from before a heap is opened until it has been closed.
  class Case {
   public:
    explicit Case(Board& board);
    Case(const Case&) = delete;
    Case& operator=(const Case&) = delete;
    ~Case();

   private:
    Board& board_;
  };

  // Forks a copy, which is watched in this process's place and gets nothing back. This process gets
  // the copy's wait status. Call resume() once the supervisor has read what the copy left.
  std::optional<int> fork_copy();
  void resume();
  // A copy would lack the subject's other threads.
  static bool can_be_copied();

 private:
  void take_board(bool as_copy);

  Board& board_;
  pid_t process_ = 0;
  const tenure_subject* subject_ = nullptr;
  Profile profile_;
};

}  // namespace tenure
