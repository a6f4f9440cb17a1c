#include "plain_cases.hpp"

#include <stdexcept>

#include "tenure/properties/checker/checker.hpp"
#include "tenure/properties/checker/open_heap.hpp"

namespace tenure::bench {
namespace {

bool is_plain(Op op) { return is_brace(op) || op <= Op::gc_full; }

}  // namespace

Scenario plain_case(Plan plan, std::uint64_t index) {
  plan.profile.capabilities &= (2 * bit_of(Capability::locks) - 1) | bit_of(Capability::spaces);
  Scenario scenario = generate_case(plan, 1, index).scenario;
  std::erase_if(scenario.statements, [](const Statement& each) { return !is_plain(each.op); });
  return scenario;
}

Scenario runnable(const tenure_subject& subject, Scenario scenario) {
  const Profile profile = profile_of(&subject);
  for (;;) {
    Verdict verdict = check(subject, profile, scenario, {.lenient = true});
    if (verdict.violation) throw std::runtime_error("subject " + profile.name + " fails a case");
    if (verdict.skipped.empty()) return scenario;
    std::ranges::sort(verdict.skipped, std::greater());
    for (const std::size_t index : verdict.skipped) {
      scenario.statements.erase(scenario.statements.begin() + static_cast<std::ptrdiff_t>(index));
    }
  }
}

std::uint64_t play_alone(const tenure_subject& subject, const Scenario& scenario) {
  const OpenHeap open(subject, scenario, scenario.settings, [](Collection) {});
  void* const heap = open.heap;
  const auto get = [&](Variable variable) {
    return variable == no_variable ? 0 : subject.get_root(heap, raw(variable));
  };
  const auto object_in = [&](Variable variable) {
    if (const tenure_ref ref = get(variable)) return ref;
    throw std::runtime_error("a step that ran under the checker finds null without it");
  };
  std::uint64_t failures = 0;
  Cursor cursor(scenario.statements);
  while (const Statement* next = cursor.next()) {
    const Statement& step = *next;
    const auto set = [&](tenure_ref ref) {
      if (step.target != no_variable) subject.set_root(heap, raw(step.target), ref);
    };
    if (step.op == Op::allocate) {
      const tenure_ref ref = open.allocate(step.shape);
      if (ref != 0) set(ref);
      failures += ref == 0 ? 1 : 0;
    } else if (step.op == Op::assign) {
      set(get(step.source));
    } else if (step.op == Op::load) {
      set(subject.load(heap, object_in(step.source), step.source_index));
    } else if (step.op == Op::store) {
      subject.store(heap, object_in(step.target), step.target_index, get(step.source));
    } else if (step.op == Op::copy) {
      open.copy(object_in(step.source), object_in(step.target), step);
    } else if (asks_heap(step.op)) {
      subject.collect(heap, step.op == Op::gc_minor ? TENURE_MINOR : TENURE_FULL);
    } else if (const tenure_ref ref = get(step.source); ref != 0) {
      if (step.op == Op::hash) subject.identity_hash(heap, ref);
      if (step.op == Op::lock) subject.lock(heap, ref);
      if (step.op == Op::unlock) subject.unlock(heap, ref);
    }
    if (subject.release != nullptr) subject.release(heap);
  }
  return failures;
}

}  // namespace tenure::bench
