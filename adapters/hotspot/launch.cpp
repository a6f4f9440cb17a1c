// A JVM that cannot start may return an error, call exit() or abort. So it starts on a thread of
// its own, and whichever thread tries to end the process is parked for good instead.
#include "tenure/hotspot/launch.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>

#include "tenure/hotspot/refusal.hpp"

namespace tenure::hotspot {
namespace {

enum class Phase { idle, starting, running, failed };
std::atomic<Phase> phase = Phase::idle;

bool end_start_up(Phase outcome) {
  Phase expected = Phase::starting;
  const bool first = phase.compare_exchange_strong(expected, outcome);
  phase.notify_all();
  return first;
}

void give_up() {
  if (!end_start_up(Phase::failed)) return;
  while (true) pause();
}

// Takes what the process prints while it lives.
class Capture {
 public:
  Capture() {
    dup2(file_, STDOUT_FILENO);
    dup2(file_, STDERR_FILENO);
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    dup2(out_, STDOUT_FILENO);
    dup2(error_, STDERR_FILENO);
    for (const int descriptor : {file_, out_, error_}) close(descriptor);
  }

  [[nodiscard]] std::string text() const {
    std::fflush(stdout);
    std::string text(1000, '\0');
    text.resize(std::max<ssize_t>(pread(file_, text.data(), text.size(), 0), 0));
    return text.erase(text.find_last_not_of('\n') + 1);
  }

 private:
  int file_ = memfd_create("jvm-output", MFD_CLOEXEC);
  int out_ = dup(STDOUT_FILENO);
  int error_ = dup(STDERR_FILENO);
};

}  // namespace

JNIEnv* launch(const Jdk& jdk, std::vector<std::string> flags) {
  const auto create =
      reinterpret_cast<decltype(&JNI_CreateJavaVM)>(dlsym(jdk.libjvm, "JNI_CreateJavaVM"));
  if (create == nullptr) throw Refusal("this libjvm.so lacks JNI_CreateJavaVM");
  if (phase.exchange(Phase::starting) != Phase::idle) {
    throw Refusal("a process can start only one JVM");
  }
  unsetenv("JAVA_TOOL_OPTIONS");
  unsetenv("_JAVA_OPTIONS");

  std::vector<JavaVMOption> options;
  options.reserve(flags.size() + 1);
  for (std::string& flag : flags) options.push_back({flag.data(), nullptr});
  options.push_back({const_cast<char*>("abort"), reinterpret_cast<void*>(give_up)});
  JavaVMInitArgs arguments{JNI_VERSION_1_8, static_cast<jint>(options.size()), options.data()};

  const Capture capture;
  std::atexit(give_up);
  struct sigaction on_abort {};
  struct sigaction usual {};
  on_abort.sa_handler = [](int) { give_up(); };
  sigaction(SIGABRT, &on_abort, &usual);
  JavaVM* vm = nullptr;
  void* env = nullptr;
  std::thread([&] {
    if (create(&vm, &env, &arguments) != JNI_OK) give_up();
    vm->DetachCurrentThread();
    end_start_up(Phase::running);
  }).detach();
  phase.wait(Phase::starting);
  sigaction(SIGABRT, &usual, nullptr);

  if (phase == Phase::failed || vm->AttachCurrentThread(&env, nullptr) != JNI_OK) {
    throw Refusal(fmt::format("the JVM did not start:\n{}", capture.text()));
  }
  return static_cast<JNIEnv*>(env);
}

}  // namespace tenure::hotspot
