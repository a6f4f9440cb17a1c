#include "tenure/report/proof.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tenure/report/exhaustive.hpp"
#include "tenure/report/words.hpp"

namespace tenure::report {
namespace {

constexpr std::array<std::string_view, proof::claim_count> proof_claims{
    "an age fits in 4 bits",
    "age 15 is reached",
    "no live object is lost",
    "no space is overfull",
    "a minor collection that the guarantee called certain never fails to promote",
    "memory runs out only after a full collection has left no room"};

// "gc minor, with 2K (age 3) in from-space, 256K (dead) in old"
std::string step_in_words(const proof::Step& step) {
  const Statement& statement = step.statement;
  std::string text = statement.op == Op::allocate
                         ? "new " + rounded(Layout{}.size_of(statement.shape))
                         : std::string(form_of(statement.op).spelling);
  for (const char* joint = ", with"; const Space space : all_spaces) {
    for (const Cell& cell : step.before.cells[space]) {
      const char* kind = cell.id == null_object    ? " unused"
                         : step.live[cell.id] == 0 ? " dead"
                                                   : "";
      text +=
          fmt::format("{} {}{}{} in {}", std::exchange(joint, ","), rounded(cell.size), kind,
                      cell.age != 0 ? fmt::format(" of age {}", cell.age) : "", title_of(space));
    }
  }
  return text;
}

}  // namespace

std::string format_theorem(std::size_t most_objects) {
  std::vector<std::string> sizes;
  std::ranges::transform(proof::object_sizes, std::back_inserter(sizes), rounded);
  return fmt::format("For programs of any length with at most {} in the heap, of sizes {}:\n  {}\n",
                     counted(most_objects, "object"), fmt::join(sizes, ", "),
                     fmt::join(proof_claims, "\n  "));
}

std::string format_proof(const Policy& policy, const proof::Result& result) {
  const bool has_exception = result.holds() && !result.refutations.empty();
  std::string text =
      fmt::format("\n{} {} in {}{}\n", result.holds() ? "PROVED" : "FAILED", to_string(policy),
                  counted(result.states, "state"),
                  has_exception ? ", but for a claim that is false of the JVM too" : "");
  for (const Settings& settings : proof::settings_for(policy)) {
    text += fmt::format("  {}\n", format_heap(settings));
    for (const auto& [claim, under, steps] : result.refutations) {
      if (under != settings) continue;
      text += fmt::format("    false: {}\n", proof_claims.at(static_cast<std::size_t>(claim)));
      for (const proof::Step& step : steps) text += fmt::format("      {}\n", step_in_words(step));
    }
  }
  return text;
}

}  // namespace tenure::report
