#include "tenure/properties/search/failure_facts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tenure/properties/checker/machine.hpp"
#include "tenure/properties/checker/reasons.hpp"
#include "tenure/properties/search/recorded_failure.hpp"

namespace tenure {
namespace {

// None for a hash or a byte, which are in hexadecimal, and for an object.
std::optional<std::uint64_t> amount_in(const std::string& message) {
  if (message.starts_with("0x") || message.find('#') != std::string::npos) return std::nullopt;
  return std::strtoull(message.c_str() + (message.find_last_not_of("0123456789") + 1), nullptr, 10);
}

// One collection is like another, whichever statement starts it, and so is one finalizer, and
// one use of an object's header.
std::string title_of(Op op) {
  if (asks_heap(op) || op == Op::gc_step) return "the heap";
  if (op == Op::hash || op == Op::lock || op == Op::unlock) return "the header";
  return std::string(form_of(adds_finalizer(op) ? Op::finalize : op).spelling);
}

void add_statements(const Finding& failure, const Profile& profile, Circumstances& facts) {
  const std::vector<Statement>& statements = failure.scenario.statements;
  const std::size_t failing = failure.violation.statement.value_or(statements.size());
  if (failing >= statements.size()) return;
  facts.insert({Circumstance::Kind::scene, title_of(statements[failing].op)});

  const auto add = [&](Circumstance::Kind kind, std::string text) {
    facts.insert({kind, std::move(text)});
  };
  using enum Circumstance::Kind;
  std::size_t depth = 0;  // in a loop, the statements after it may have run too
  for (std::size_t i = 0; i < statements.size() && (i <= failing || depth > 0); ++i) {
    const Statement& each = statements[i];
    if (each.op == Op::repeat) ++depth;
    if (each.op == Op::end) --depth;
    // A graph can be built in many ways, and the model's outcomes say more than which it was.
    const Form& form = form_of(each.op);
    const bool is_routine =
        form.needs == Capability::none && (form.has(Operand::target) || profile.follows_model());
    if (is_step(each.op) && !is_routine) add(statement, title_of(each.op));
    if (each.shape.kind == Kind::instance) add(statement, "an instance");
    if (each.op == Op::allocate && each.word != no_word) add(object, name_of(each.word));
    if (each.weakness != Weakness::none) add(object, std::string(name_of(each.weakness)));
  }
}

void add_scale(const Finding& failure, const Layout& layout, std::uint64_t margin,
               Circumstances& facts) {
  const auto add = [&](std::string_view what, std::uint64_t least, std::uint64_t amount) {
    for (; least <= amount / margin; least *= 2)
      facts.insert({Circumstance::Kind::scale, fmt::format("{} {}", least, what)});
  };
  Bytes largest = 0;
  Bytes total = 0;
  std::uint64_t widest = 0;
  Cursor cursor(failure.scenario.statements);
  std::uint64_t steps = failure.violation.step;
  for (const Statement* next = cursor.next(); next != nullptr && steps > 0; next = cursor.next()) {
    --steps;
    if (!form_of(next->op).has(Operand::shape)) continue;
    largest = std::max(largest, layout.size_of(next->shape));
    total += layout.size_of(next->shape);
    widest = std::max<std::uint64_t>(widest, next->shape.refs);
  }
  add("steps", 32, failure.violation.step);
  add("variables", 32, failure.scenario.variables.size());
  add("references in an object", 32, widest);
  add("bytes in an object", kib, largest);
  add("bytes in all", kib, total);
}

using Outcomes = std::array<bool, outcome_count>;

void add_outcomes(Circumstance::Kind kind, const Outcomes& reached, Circumstances& facts) {
  for (std::size_t i = 0; i < outcome_count; ++i) {
    if (!reached.at(i)) continue;
    const auto outcome = static_cast<Outcome>(i);
    // Why an object was promoted, or a full collection ran, seldom matters to a bug.
    const std::string_view name = name_of(outcome);
    facts.insert({kind, std::string(starts_full_collection(outcome) ? "full collection"
                                    : name.starts_with("promoted")  ? "promoted"
                                                                    : name)});
  }
}

void add_reasons(const Finding& failure, const Profile& profile, Circumstances& facts) {
  Outcomes ever{};
  Outcomes last{};
  Machine machine(failure.scenario, profile.layout);
  Cursor cursor(failure.scenario.statements);
  std::uint64_t steps = failure.violation.step;
  for (const Statement* next = cursor.next(); next != nullptr && steps > 0; next = cursor.next()) {
    if (!is_step(next->op) || machine.graph().obstacle(*next) ||
        profile.obstacle(*next, machine.graph()))
      continue;
    machine.step(*next);
    --steps;
    for (const Trace::Entry& entry : machine.trace().entries) {
      const auto* event = std::get_if<Event>(&entry);
      if (event == nullptr) continue;
      ever.at(static_cast<std::size_t>(event->outcome)) = true;
      if (steps == 0) last.at(static_cast<std::size_t>(event->outcome)) = true;
    }
  }
  // There is mostly another way for an object to get where these put it.
  for (const Outcome routine : {Outcome::placed_in_eden, Outcome::placed_in_old, Outcome::copied})
    ever.at(static_cast<std::size_t>(routine)) = false;
  add_outcomes(Circumstance::Kind::outcome, ever, facts);
  add_outcomes(Circumstance::Kind::place, last, facts);
}

// Where the subject ended its own process, and which assertion it named. Empty for a wild access,
// which can strike anywhere, and for a failure that was only read from a file.
std::string check_behind(const Violation& violation) {
  const auto has_cause = [&](std::string_view cause) { return violation.frame.starts_with(cause); };
  constexpr std::array deliberate{"Aborted", "a panic", "exit with", "Trace/", "Illegal"};
  if (violation.rule != Rule::crash || std::ranges::none_of(deliberate, has_cause)) return {};
  std::string check;
  for (const std::string& reason : violation.reasons) {
    if (reason.starts_with("it was in ")) check += reason;
    if (const std::size_t at = reason.find("Assertion `"); at != std::string::npos)
      check += reason.substr(at);
  }
  return check;
}

}  // namespace

bool are_different_checks(const Violation& one, const Violation& other) {
  const std::array checks{check_behind(one), check_behind(other)};
  return !checks[0].empty() && !checks[1].empty() && checks[0] != checks[1];
}

bool is_damage(Rule rule) {
  constexpr std::array harmless{Rule::age_fits_4_bits, Rule::out_of_memory, Rule::remembered_set,
                                Rule::bounded_heap, Rule::expectation};
  return rule >= Rule::no_live_object_lost && std::ranges::count(harmless, rule) == 0;
}

std::string symptom_of(const Violation& violation) {
  if (violation.rule >= Rule::expectation) return violation.signature();
  const auto gist = [](const std::string& message) {
    return wording_of(message.substr(0, message.find(" that ")));
  };
  const std::optional<std::uint64_t> expected = amount_in(violation.expected);
  const std::optional<std::uint64_t> actual = amount_in(violation.actual);
  return fmt::format("{}; {}; {}; {}{}", violation.signature(), wording_of(violation.what),
                     gist(violation.expected), gist(violation.actual),
                     expected && actual && *actual < *expected ? "; too low" : "");
}

Circumstances circumstances_of(const Finding& failure, const Profile& profile,
                               std::uint64_t margin) {
  Circumstances facts;
  add_statements(failure, profile, facts);
  if (profile.follows_model()) {
    add_reasons(failure, profile, facts);
  } else {
    add_scale(failure, profile.layout, margin, facts);
  }
  return facts;
}

}  // namespace tenure
