#include <fmt/core.h>
#include <unistd.h>

#include "tenure/cli/inputs.hpp"
#include "tenure/model/expectation.hpp"
#include "tenure/model/machine.hpp"
#include "tenure/model/text/log.hpp"
#include "tenure/properties/counterexample.hpp"

namespace tenure::cli {
namespace {

std::optional<Violation> log_model(const Scenario& scenario) {
  Machine machine(scenario);
  fmt::print("{}\n", format_log_line({machine.config().capacities, machine.config().resident}));
  std::optional<Violation> failed;
  std::uint64_t steps = 0;
  Cursor cursor(scenario.statements);
  while (const Statement* statement = cursor.next()) {
    const Graph& graph = machine.graph();
    if (auto obstacle = graph.obstacle(*statement))
      throw StatementError(statement->line, *obstacle);
    if (is_step(statement->op)) {
      machine.step(*statement);
      fmt::print("{}\n", format_log_line(++steps, machine.observation()));
    } else if (!failed) {
      failed = judge_expectation(*statement, graph,
                                 facts_of(machine.heap(), graph.value(statement->source)));
      if (failed) failed->step = steps, failed->statement = statement - scenario.statements.data();
    }
  }
  return failed;
}

}  // namespace

int run(const Common& common, const RunArguments& arguments) {
  std::optional<Worker> worker;
  if (common.subject) worker.emplace(subject_of(common));
  const ScenarioFile file =
      load_scenario(arguments.file, common, worker ? worker->profile() : Profile{});
  const Descriptor log = scratch_file();
  const auto violation =
      worker
          ? check_file(*worker, file, fmt::format("/proc/{}/fd/{}", getpid(), log.get())).violation
          : file.located([&] { return log_model(file.scenario); });
  fmt::print("{}", tail_of(log, gib));
  if (violation) fmt::print(stderr, "{}", describe(*violation, file.scenario));
  return violation ? exit_violation : exit_holds;
}

}  // namespace tenure::cli
