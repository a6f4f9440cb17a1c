// Knows which function of the subject is running, for the message when that calls back wrongly.
#pragma once

#include "tenure/subject.h"

namespace tenure {

// While it lives, the functions of `subject` that may not collect leave their names as they run.
class CallNames {
 public:
  explicit CallNames(tenure_subject& subject);
  CallNames(const CallNames&) = delete;
  CallNames& operator=(const CallNames&) = delete;
  ~CallNames();

 private:
  tenure_subject original_;
};

// "set_root()"
const char* current_call();

}  // namespace tenure
