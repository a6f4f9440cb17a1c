// For a crash that left no stack: the runtime's own handler took the signal, or the thread had
// blocked it or had no stack left. A keeper that traces the process sees each fatal signal first,
// and has the thread walk its stack before it gets that signal.
#pragma once

#include <sys/types.h>

namespace tenure {

// Set for a keeper that is to trace.
constexpr const char* trace_variable = "TENURE_TRACE";

// With all the threads that it starts. Where the system refuses, it runs untraced.
void trace(pid_t process);
// Call it whenever waitid() says that a traced thread has stopped, with its si_status.
void resume_traced(pid_t thread, int status);

}  // namespace tenure
