#include "tenure/properties/rapidcheck.hpp"

#include <rapidcheck/Seq.h>
#include <rapidcheck/shrinkable/Create.h>

#include <memory>

#include "excluding.hpp"
#include "tenure/properties/checker/last_check.hpp"
#include "tenure/properties/checker/reuse.hpp"
#include "tenure/properties/shrinker/stepwise.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

Scenario draw(const Plan& plan, const Exclusions& exclusions, rc::Random random, int size) {
  // One draw seeds the rest: a scenario takes thousands, and RapidCheck's own cost a cipher each.
  Dice dice(random.next());
  Scenario scenario = generate_short_case(plan, dice, std::min(size, rc::kNominalSize)).scenario;
  add_reuse(scenario, plan.profile);
  exclusions.apply(scenario, random.next());
  return scenario;
}

// RapidCheck shrinks by walking a tree: it tries a node's children in turn, and goes down into the
// first that fails. The tree here is made as it is walked, and the walk is the shrinker's answer:
// if RapidCheck asks for a candidate's children, it failed, and if for its sibling, it passed.
// RapidCheck reports the last node that failed, so the last one on offer is the shrinker's result.
class Descent {
 public:
  Descent(std::shared_ptr<const Plan> plan, Scenario root)
      : plan_(std::move(plan)), root_(std::move(root)) {}

  // Counts the nodes on offer. The first is the root once more, to see how it fails.
  [[nodiscard]] std::uint64_t offers() const { return offers_; }

  // Takes the result of the last node on offer, and gives the next one.
  std::optional<Scenario> advance(bool failed) {
    const LastCheck last = std::exchange(*last_, {});
    if (offers_++ == 0) return root_;
    if (offers_ == 2 && failed) {
      const Finding found{root_, verdict_on(root_, last).violation.value_or(Violation{})};
      shrinker_.emplace(plan_->profile, found,
                        ShrinkOptions{.keep_policy = plan_->policy.has_value()});
    } else if (shrinker_ && !shrinker_->done()) {
      shrinker_->answer(failed ? verdict_on(shrinker_->scenario(), last) : Verdict{});
    } else {
      shrinker_.reset();
      return std::nullopt;
    }
    return shrinker_->scenario();
  }

 private:
  // Of a scenario on which the property failed.
  [[nodiscard]] Verdict verdict_on(const Scenario& scenario, const LastCheck& last) const {
    if (last.was_refused) return {};
    const std::uint64_t steps = count_steps(scenario.statements);
    Verdict verdict = last.verdict && last.statements == scenario.statements
                          ? *last.verdict
                          : Verdict{.skipped = unrunnable(scenario, plan_->profile, steps)};
    if (!verdict.violation) verdict.violation = {.rule = Rule::expectation, .step = steps};
    return verdict;
  }

  std::shared_ptr<const Plan> plan_;
  Scenario root_;
  std::shared_ptr<LastCheck> last_ = LastCheck::watch();
  std::optional<StepwiseShrinker> shrinker_;
  std::uint64_t offers_ = 0;
};

// The children of the node that was offer number `offer`. Once the walk has gone elsewhere, it has
// no more.
rc::Seq<rc::Shrinkable<Scenario>> children(const std::shared_ptr<Descent>& descent,
                                           std::uint64_t offer) {
  auto next = [descent, offer, failed = true]() mutable -> rc::Maybe<rc::Shrinkable<Scenario>> {
    if (offer != descent->offers()) return rc::Nothing;
    std::optional<Scenario> child = descent->advance(std::exchange(failed, false));
    if (!child) return rc::Nothing;
    return rc::shrinkable::lambda([scenario = std::move(*child)] { return scenario; },
                                  [descent, its = ++offer] { return children(descent, its); });
  };
  return rc::Seq<rc::Shrinkable<Scenario>>(std::move(next));
}

}  // namespace

rc::Gen<Scenario> scenarios(Plan plan) { return scenarios_excluding(std::move(plan), {}); }

rc::Gen<Scenario> scenarios_excluding(Plan plan, const Exclusions& exclusions) {
  return [plan = std::make_shared<Plan>(std::move(plan)), exclusions](const rc::Random& random,
                                                                      int size) {
    const auto value = [=] { return draw(*plan, exclusions, random, size); };
    return rc::shrinkable::lambda(
        value, [plan, value] { return children(std::make_shared<Descent>(plan, value()), 0); });
  };
}

std::ostream& operator<<(std::ostream& out, const Scenario& scenario) {
  return out << '\n' << format_scenario(scenario);
}

}  // namespace tenure
