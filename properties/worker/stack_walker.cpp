#include "tenure/properties/worker/stack_walker.hpp"

#include <link.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <cstdio>
#include <cstdlib>
#include <new>
#include <span>
#include <utility>

#include "tenure/properties/worker/frames.hpp"

// Only a sanitized program has it.
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());

namespace tenure {
namespace {

Board* stack_board = nullptr;
pid_t walker_thread = 0;  // the first to die

std::uint64_t index_of_module(std::string_view path) {
  auto& modules = stack_board->modules;
  for (std::size_t i = 1; !path.empty() && i < modules.size(); ++i) {
    if (modules[i][0] == '\0') path.copy(modules[i].data(), modules[i].size() - 1);
    if (path == modules[i].data()) return i;
  }
  return 0;
}

// From addresses in memory to offsets in a file.
bool locate_call(Stack::Call& call) {
  const auto visit = [](dl_phdr_info* module, std::size_t, void* data) {
    auto& found = *static_cast<Stack::Call*>(data);
    const std::uint64_t offset = found.offset - module->dlpi_addr;
    for (int i = 0; i < module->dlpi_phnum; ++i) {
      const auto& segment = module->dlpi_phdr[i];
      if (segment.p_type != PT_LOAD || offset - segment.p_vaddr >= segment.p_memsz) continue;
      found = {index_of_module(module->dlpi_name), offset, found.function - module->dlpi_addr};
      return 1;
    }
    return 0;
  };
  return dl_iterate_phdr(visit, &call) != 0;
}

// Each call is published at once, since a smashed stack may end the walk with another crash.
void add_call(Stack& stack, std::uintptr_t address, std::uintptr_t function) {
  Stack::Call call{0, address, function};
  const std::size_t depth = stack.depth;
  if (depth == stack.calls.size() || !locate_call(call)) return;
  stack.calls[depth] = call;
  stack.depth = depth + 1;
}

struct Walk {
  Stack& stack;
  std::uintptr_t first;    // the return address at which to begin, unless a signal comes before it
  std::size_t frames = 0;  // since then
  std::uintptr_t* return_address = nullptr;  // where the innermost call keeps it
};

std::uintptr_t* walk(Stack& stack, void* first = nullptr) {
  const auto visit = [](_Unwind_Context* context, void* data) {
    auto& state = *static_cast<Walk*>(data);
    int interrupted_here = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted_here);
    const bool is_our_own = state.frames == 0 && interrupted_here == 0 && address != state.first;
    if (is_our_own) return _URC_NO_REASON;
    if (++state.frames == 2) {
      auto* slot = reinterpret_cast<std::uintptr_t*>(_Unwind_GetCFA(context)) - 1;
      if (*slot == address) state.return_address = slot;
    }
    // A return address is past its call, and after one that cannot return, in the next function.
    add_call(state.stack, address - (interrupted_here != 0 ? 0 : 1),
             _Unwind_GetRegionStart(context));
    return state.stack.depth == state.stack.calls.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  stack.depth = 0;
  Walk state{stack, reinterpret_cast<std::uintptr_t>(first)};
  _Unwind_Backtrace(visit, &state);
  return state.return_address;
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*), int flags) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | flags;
  if (signal == fault_signal()) sigfillset(&action.sa_mask);  // the fatal one may be waiting
  sigaction(signal, &action, nullptr);
}

// Not in a process that the subject has forked, which has no board, nor once a stall has been
// sampled.
bool may_walk_a_death() {
  return msync(stack_board, 1, MS_ASYNC) == 0 && !stack_board->condemned &&
         __sync_bool_compare_and_swap(&walker_thread, 0, gettid());
}

#ifdef __x86_64__

// A call through a wild pointer has no frame yet, so the walk starts from the caller.
void undo_wild_call(int signal, const siginfo_t& info, void* context) {
  auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  if (signal != SIGSEGV || registers[REG_RIP] != reinterpret_cast<greg_t>(info.si_addr)) return;
  registers[REG_RIP] = *reinterpret_cast<greg_t*>(registers[REG_RSP]) - 1;
  registers[REG_RSP] += sizeof(greg_t);
}

// The innermost call is made to return here, which tells us that it did.
__attribute__((naked)) void trap() { asm("ud2"); }
std::uintptr_t diverted_return = 0;

void follow_innermost_call() {
  std::uintptr_t* slot = walk(stack_board->lasting);
  if (slot != nullptr)
    diverted_return = std::exchange(*slot, reinterpret_cast<std::uintptr_t>(trap));
}

void follow_returns() {
  const auto on_return = [](int, siginfo_t*, void* context) {
    greg_t& next = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
    if (static_cast<std::uintptr_t>(next) - reinterpret_cast<std::uintptr_t>(trap) > 8) _exit(1);
    next = static_cast<greg_t>(diverted_return);
    follow_innermost_call();
    ++stack_board->returns;
  };
  handle(SIGILL, on_return, 0);
  follow_innermost_call();
}

#else

void undo_wild_call(int, const siginfo_t&, void*) {}
void follow_returns() {}

#endif

void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  if (may_walk_a_death()) {
    undo_wild_call(signal, *info, context);
    walk(stack_board->stack);
  }
  raise(signal);
}

// A thread may overflow its own stack.
stack_t spare_stack() {
  constexpr std::size_t size = 256 * kib;
  return {.ss_sp = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
          .ss_size = size};
}

// The runtime may handle the fault and carry on, so nothing of the thread's may change.
void on_fault(int /*signal*/, siginfo_t* info, void* context) {
  auto& thread = *static_cast<ucontext_t*>(context);
  if (info->si_errno == 0) {
    if (thread.uc_stack.ss_size == 0)
      thread.uc_stack = spare_stack();  // set as the handler returns
    return;
  }
  static std::atomic_flag busy;
  if (walker_thread != 0 || busy.test_and_set()) return;
  const mcontext_t registers = thread.uc_mcontext;
  undo_wild_call(info->si_errno, *info, context);
  walk(stack_board->stack);
  thread.uc_mcontext = registers;
  busy.clear();
}

void on_request(int signal, siginfo_t* /*info*/, void* /*context*/) {
  walk(stack_board->stack);
  if (signal == follow_signal()) follow_returns();
  ++stack_board->returns;
}

// Nothing of ours catches what the subject throws, so that is a crash, with the stack of the throw.
void on_failure_to_allocate() {
  Stack stack;
  walk(stack, __builtin_return_address(0));
  for (const Stack::Call& call : std::span(stack.calls).first(stack.depth)) {
    if (call.module == 0) {
      stack_board->stage = Board::Stage::out_of_memory;
      _exit(2);
    }
    if (!is_system_library(stack_board->modules[call.module].data())) break;
  }
  std::set_new_handler(nullptr);  // so that `new` throws, with no frame of ours above the subject's
}

}  // namespace

void walk_stacks_onto(Board& board) {
  stack_board = &board;
  Stack unused;
  walk(unused);  // the first walk allocates, which a handler must not

  const stack_t alternate = spare_stack();
  sigaltstack(&alternate, nullptr);
  for (const int signal : fatal_signals) {
    struct sigaction present {};
    sigaction(signal, nullptr, &present);
    if (present.sa_handler == SIG_DFL)
      handle(signal, on_fatal_signal, static_cast<int>(SA_RESETHAND | SA_NODEFER));
  }
  for (const int signal : {sample_signal(), follow_signal()})
    handle(signal, on_request, SA_RESTART);
  handle(fault_signal(), on_fault, SA_RESTART);
}

void put_stack(const std::vector<std::uintptr_t>& addresses) {
  stack_board->stack.depth = 0;
  for (const std::uintptr_t address : addresses) {
    void* function = _Unwind_FindEnclosingFunction(reinterpret_cast<void*>(address + 1));
    add_call(stack_board->stack, address, reinterpret_cast<std::uintptr_t>(function));
  }
}

void watch_allocations() {
  if (std::get_new_handler() == nullptr) std::set_new_handler(on_failure_to_allocate);
}

void walk_stack_at_exit() {
  const auto on_exit_call = [](int status, void*) {
    if (may_walk_a_death()) walk(stack_board->stack, __builtin_return_address(0));
    std::fflush(nullptr);
    _exit(status);
  };
  on_exit(on_exit_call, nullptr);
  if (__sanitizer_set_death_callback == nullptr) return;
  __sanitizer_set_death_callback([] {
    if (may_walk_a_death()) walk(stack_board->stack, __builtin_return_address(0));
  });
}

}  // namespace tenure
