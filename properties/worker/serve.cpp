#include "tenure/properties/worker/serve.hpp"

#include <fstream>

#include "tenure/properties/worker/debugger.hpp"
#include "tenure/properties/worker/subject_process.hpp"

namespace tenure {
namespace {

using namespace protocol;

Verdict run(SubjectProcess& process, const Scenario& scenario, CheckOptions options) {
  options.position = &process.board().position;
  return process.run([&](bool again) {
    options.tally = again ? nullptr : &process.board().tally;
    if (again) options.log = nullptr;
    return check(process.subject(), process.profile(), scenario, options);
  });
}

void answer(SubjectProcess& process, SourceReader read_source, Message& message, Reply& reply) {
  Request request{};
  message(request);
  if (request == Request::check) {
    CheckRequest job;
    message(job) = {};  // a long scenario is large enough once
    std::ofstream log(job.log_path);
    log << std::unitbuf;  // so that a crash leaves every line before it
    const CheckOptions options{.lenient = job.lenient,
                               .claims = job.claims,
                               .log = log.is_open() ? &log : nullptr,
                               .fuel = job.fuel,
                               .hasty = job.hasty};
    for (std::uint64_t i = 0; i < job.runs && !reply.verdict.violation; ++i) {
      process.board().case_index = i;
      reply.verdict = run(process, job.scenario, options);
    }
    if (log.is_open() && !log) throw InputError("cannot write " + job.log_path);
  } else {
    SearchRequest job;
    message(job);
    const CaseMaker make = read_source(job.source);
    for (std::uint64_t i = 0; i < job.count && !reply.verdict.violation; ++i) {
      const Case next = make(process.board().case_index = job.first + i);
      reply.verdict =
          run(process, next.scenario, {.lenient = true, .fuel = next.fuel, .hasty = true});
    }
  }
}

}  // namespace

void serve(SourceReader read_source, Describe linked_in) {
  if (is_debugged()) run_debugged(linked_in);
  SubjectProcess process(linked_in);
  while (true) {
    Reply reply;
    try {
      Message request = SubjectProcess::receive();
      answer(process, read_source, request, reply);
    } catch (const StatementError& error) {
      reply = {error.what(), error.line};
    } catch (const InputError& error) {
      reply = {error.what()};
    }
    process.send(Message()(reply));
  }
}

}  // namespace tenure
