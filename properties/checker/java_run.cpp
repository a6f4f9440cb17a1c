#include "tenure/properties/checker/java_run.hpp"

#include <fmt/format.h>

#include "tenure/model/rules.hpp"
#include "tenure/properties/checker/checker.hpp"
#include "tenure/properties/checker/machine.hpp"
#include "tenure/scenario/java/real_jvm.hpp"

namespace tenure {
namespace {

// A TLAB is a piece of Eden that one thread allocates from, with no pretenuring test. It is at most
// a fiftieth of Eden. A collection takes it away, and the next is made to fit any object.
class Tlab {
 public:
  void before(const Statement& statement, const Machine& machine) const {
    const Config& config = machine.config();
    const Bytes size = machine.graph().layout().size_of(statement.shape);
    const Bytes room = free_bytes(config, machine.heap(), Space::eden);
    Trace unused;
    if (size > (is_gone_ ? room : config.capacities.eden / 50)) return;
    if (!pretenure(config, null_object, size, unused)) return;
    throw StatementError(
        statement.line,
        fmt::format("a TLAB (a thread's own piece of Eden) takes this object before pretenuring is "
                    "asked: add -XX:-UseTLAB, {}",
                    java::or_name_a_policy));
  }

  void after(const Machine& machine) {
    is_gone_ = machine.collected() || (is_gone_ && !machine.trace().has(Outcome::placed_in_eden));
  }

 private:
  bool is_gone_ = false;
};

// A loop that is cut keeps its whole rounds, and the start of the last one follows it.
std::vector<Statement> first_steps(std::span<const Statement> rest, std::uint64_t steps) {
  std::vector<Statement> kept;
  while (steps > 0) {
    std::size_t length = 0;
    for (int depth = 0; length == 0 || depth > 0; ++length) {
      depth += (rest[length].op == Op::repeat ? 1 : 0) - (rest[length].op == Op::end ? 1 : 0);
    }
    std::vector<Statement> piece(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(length));
    const bool is_cut = length > 1 && count_steps(piece) >= steps;
    if (is_cut) piece[0].amount = (steps - 1) / count_steps({piece.begin() + 1, piece.end() - 1});
    rest = rest.subspan(is_cut ? 1 : length);
    steps -= count_steps(piece);
    if (!is_cut || piece[0].amount > 0) kept.insert(kept.end(), piece.begin(), piece.end());
  }
  return kept;
}

}  // namespace

void follow_java_run(Scenario& scenario, JavaRun& java) {
  if (!java.ends_out_of_memory) return;
  std::vector<Statement>& statements = scenario.statements;
  Machine machine(scenario);
  Tlab tlab;
  std::uint64_t steps = 0;
  Cursor cursor(statements);
  while (const Statement* statement = cursor.next()) {
    if (!is_step(statement->op)) continue;
    if (machine.graph().obstacle(*statement)) return;  // the run itself says why
    if (java.asks_jvm && java.has_tlabs && statement->op == Op::allocate)
      tlab.before(*statement, machine);
    machine.step(*statement);
    tlab.after(machine);
    ++steps;
    if (machine.trace().has(Outcome::out_of_memory)) {
      java.ended_at = statement->line;
      break;
    }
  }
  if (java.ended_at == 0) return;
  // The expectations at the end are about how the program ended.
  const auto expects = [](const Statement& each) { return is_expectation(each.op); };
  const auto last = std::find_if_not(statements.rbegin(), statements.rend(), expects).base();
  std::vector<Statement> kept = first_steps(statements, steps);
  kept.insert(kept.end(), last, statements.end());
  statements = std::move(kept);
}

}  // namespace tenure
