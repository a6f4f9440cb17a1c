// The unruly subject inside a runtime that has signal handlers and threads of its own. The argument
// is words, as in `reraises+thread`. It crashes in a store to element 1, unless it has `barrier`.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

#include "tenure/subject.h"

namespace runtime {

enum class Phase : std::uint8_t { mark };
int* volatile nowhere = nullptr;

template <Phase>
struct Visitor {
  // NOLINTNEXTLINE(misc-no-recursion): it overflows the stack
  void operator()(int depth) const {
    if (depth != 0) (*this)(depth + 1);
    *nowhere = 1;
  }
};

}  // namespace runtime

namespace {

tenure_subject real;
std::string words;
char* guarded_page = nullptr;

bool has(const char* word) { return words.find(word) != std::string::npos; }

void on_fault(int signal, siginfo_t* info, void* /*context*/) {
  if (info->si_addr == guarded_page) {
    mprotect(guarded_page, 1, PROT_READ | PROT_WRITE);
    return;
  }
  std::printf("last words\n[BUG] a fault\n");
  for (int line = 0; line < (has("floods") ? 200'000 : 50); ++line)
    std::printf("map line %d\n", line);
  if (has("aborts")) std::abort();
  if (has("vanishes")) _exit(99);
  std::signal(signal, SIG_DFL);
  if (has("reraises")) raise(signal);
}

void crash() {
  sigset_t all;
  sigfillset(&all);
  if (has("blocks")) pthread_sigmask(SIG_BLOCK, &all, nullptr);
  runtime::Visitor<runtime::Phase::mark>()(has("overflows") ? 1 : 0);
}

void store(void* heap, tenure_ref object, std::uint32_t index, tenure_ref value) {
  if (has("handles")) {
    struct sigaction action {};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, nullptr);
    mprotect(guarded_page, 1, PROT_NONE);
    *guarded_page = 1;
  }
  if (index == 1 && !has("barrier")) has("thread") ? std::thread(crash).join() : crash();
  real.store(heap, object, index, value);
}

}  // namespace

const tenure_subject* tenure_describe(const char* argument) {
  void* describe = dlsym(dlopen(UNRULY_LIBRARY, RTLD_NOW), "tenure_describe");
  static tenure_subject subject = real =
      *reinterpret_cast<decltype(&tenure_describe)>(describe)("");
  subject.store = store;
  words = argument;
  guarded_page =
      static_cast<char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  return &subject;
}
