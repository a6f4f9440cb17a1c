// The other side of a Supervisor: what a process does so that it can be watched.
#pragma once

#include <unistd.h>

#include "tenure/properties/worker/leaks.hpp"
#include "tenure/properties/worker/protocol.hpp"
#include "tenure/properties/worker/subjects.hpp"

namespace tenure {

// A process has one. It exits when the supervisor has gone.
class SubjectProcess {
 public:
  // Whether a supervisor or a debugger started this process.
  static bool is_wanted();

  // Loads the subject, and tells the supervisor how that went.
  explicit SubjectProcess(Describe linked_in);

  [[nodiscard]] Board& board() const { return board_; }
  [[nodiscard]] const tenure_subject& subject() const { return *subject_; }
  [[nodiscard]] const Profile& profile() const { return profile_; }

  static protocol::Message receive();
  void send(protocol::Message& message) const;

  // Runs a case under the supervisor's eye. It may run the case `again`, to see whether it leaks.
  Verdict run(const RunCase& run_case);

 private:
  Verdict run_once(const RunCase& run_case, bool again);

  Board& board_;
  LeakFinder leak_finder_{board_};
  pid_t process_ = getpid();
  const tenure_subject* subject_ = nullptr;
  Profile profile_;
};

}  // namespace tenure
