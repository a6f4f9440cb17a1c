#include "tenure/properties/worker/serve.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "tenure/properties/worker/process.hpp"
#include "tenure/properties/worker/protocol.hpp"

namespace tenure {
namespace {

using namespace protocol;

Board* board = nullptr;
const void* subject_module = nullptr;

void publish_frames(int signal) {
  std::array<void*, 64> addresses{};
  const int depth = backtrace(addresses.data(), addresses.size());
  std::size_t count = 0;
  for (int i = 0; i < depth && count < board->frames.size(); ++i) {
    Dl_info where{};
    if (dladdr(addresses[i], &where) == 0 || where.dli_fbase != subject_module) continue;
    board->frames[count++] = static_cast<char*>(addresses[i]) - static_cast<char*>(where.dli_fbase);
  }
  board->frame_count = count;
  raise(signal);
}

void watch_for_crashes(const tenure_subject& subject) {
  Dl_info module{};
  dladdr(reinterpret_cast<void*>(subject.allocate), &module);
  subject_module = module.dli_fbase;
  std::string_view(module.dli_fname).copy(board->module.data(), board->module.size() - 1);
  void* unused = nullptr;
  backtrace(&unused, 1);  // its first call allocates, which a handler must not

  static std::array<char, 256 * kib> stack;  // the subject may have overflowed its own
  const stack_t alternate{.ss_sp = stack.data(), .ss_size = stack.size()};
  sigaltstack(&alternate, nullptr);
  struct sigaction action {};
  action.sa_handler = publish_frames;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
    sigaction(signal, &action, nullptr);
  }
}

class Server {
 public:
  explicit Server(Describe linked_in) : linked_in_(linked_in) {}

  void answer(Message& message, Reply& reply) {
    Request request{};
    message(request);
    if (subject_ == nullptr) {
      const tenure_subject* subject = load_subject(linked_in_);
      profile_ = profile_of(subject);
      watch_for_crashes(*subject);
      subject_ = subject;
    }
    if (request == Request::describe) {
      reply.profile = profile_;
    } else if (request == Request::check) {
      CheckRequest job;
      message(job) = {};  // a long scenario is large enough once
      std::ofstream log(job.log_path);
      log << std::unitbuf;  // so that a crash leaves every line before it
      reply.verdict =
          run(job.scenario, {.lenient = job.lenient, .log = log.is_open() ? &log : nullptr});
      if (log.is_open() && !log) throw InputError("cannot write " + job.log_path);
    } else {
      SearchRequest job;
      message(job);
      for (std::uint64_t i = 0; i < job.count && !reply.verdict.violation; ++i) {
        board->case_index = job.first + i;
        reply.verdict = run(generate_case(job.plan, job.seed, job.first + i), {.lenient = true});
      }
    }
  }

 private:
  Verdict run(const Scenario& scenario, CheckOptions options) const {
    options.tally = &board->tally;
    options.position = &board->position;
    return check(*subject_, profile_, scenario, options);
  }

  Describe linked_in_;
  const tenure_subject* subject_ = nullptr;
  Profile profile_;
};

}  // namespace

bool is_worker() { return std::getenv(parent_variable) != nullptr; }

void serve(Describe linked_in) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const char* parent = std::getenv(parent_variable);
  if (parent == nullptr || std::to_string(getppid()) != parent) _exit(2);
  fcntl(socket_descriptor, F_SETFD, FD_CLOEXEC);
  board = static_cast<Board*>(map_shared(board_descriptor, sizeof(Board)));

  Server server(linked_in);
  while (auto request = Message::receive(socket_descriptor)) {
    Reply reply;
    try {
      server.answer(*request, reply);
    } catch (const StatementError& error) {
      reply = {error.what(), error.line};
    } catch (const InputError& error) {
      reply = {error.what()};
    } catch (const std::bad_alloc&) {
      reply = {"there is not enough memory to check this scenario"};
    }
    std::fflush(nullptr);
    if (!Message()(reply).send(socket_descriptor)) break;
  }
  std::exit(0);
}

}  // namespace tenure
