#include "tenure/properties/search/known_bugs.hpp"

#include <algorithm>

#include "tenure/properties/search/crew.hpp"
#include "tenure/properties/shrinker/shrinker.hpp"

namespace tenure {
namespace {

// Attempts around a known counterexample: at a time, and in all before a failure is called new.
constexpr std::uint64_t first_survey = 1500;
constexpr std::uint64_t full_survey = 16'000;
// With fewer, what they have in common says too little of what the bug needs.
constexpr std::uint64_t fewest_variants = 100;
// Most of what a longer counterexample has is chance, and it is too long to vary.
constexpr std::size_t longest_example = 20;
// The same bug may show at a somewhat smaller scale than in its counterexample.
constexpr std::uint64_t scale_margin = 4;
// A failure beside a scenario that passes outweighs this many beside one that fails.
constexpr int much_commoner = 3;
constexpr int score_to_widen = 3;
// One failure may slide into a known bug as it is shrunk, though it is another.
constexpr int concessions_to_widen = 3;
// Most failures are explained once the statements that do not matter have gone.
constexpr std::uint64_t work_of_a_quick_shrink = 20'000;

// A scenario near the known one may fail by another bug, so no survey can take these needs away.
bool is_firm(const Circumstance& need) {
  using enum Circumstance::Kind;
  return need.kind == scene || need.kind == object;
}

}  // namespace

KnownBug::KnownBug(std::string name, const Finding& example, const Profile& profile)
    : name_(std::move(name)),
      example_(example),
      is_opaque_(example.flaky || example.violation.step == 0 || profile.has(TENURE_IS_JVM) ||
                 count_statements(example.scenario) > longest_example),
      needs_(is_opaque_ ? Circumstances{} : circumstances_of(example, profile, scale_margin)),
      symptoms_{symptom_of(example.violation)},
      surveyed_(example) {
  // A special object says more about a bug than the statements do, of which many can touch it.
  const auto is_object = [](const Circumstance& need) {
    return need.kind == Circumstance::Kind::object;
  };
  if (std::ranges::any_of(needs_, is_object)) std::erase_if(needs_, std::not_fn(is_object));
}

// Under another signature, a bug shows at another point and after other outcomes.
bool KnownBug::has_needs(const Violation& violation, const Circumstances& facts) const {
  using enum Circumstance::Kind;
  const bool is_alike = has_signature_of(violation);
  const bool is_unsure = !surveyed_.is_within(first_survey) && variants_ < fewest_variants;
  return std::ranges::all_of(needs_, [&](const Circumstance& need) {
    if (facts.contains(need)) return true;
    if (!is_alike) return need.kind == scene || need.kind == place || need.kind == outcome;
    return is_unsure && !is_firm(need) && need.kind != scale;
  });
}

bool KnownBug::shows_in(const Violation& violation, const Circumstances& facts) const {
  if (is_opaque_) return has_signature_of(violation);
  if (are_different_checks(violation, example_.violation)) return false;
  return symptoms_.contains(symptom_of(violation)) && has_needs(violation, facts);
}

// An `expect` says what its author thought, and nothing of a cause.
bool KnownBug::may_explain(const Violation& violation) const {
  const bool expects =
      violation.rule == Rule::expectation || example_.violation.rule == Rule::expectation;
  return !is_opaque_ && (!expects || has_signature_of(violation)) &&
         !are_different_checks(violation, example_.violation);
}

// A long case has what most bugs need, so one that looks like this bug may yet be another.
bool KnownBug::is_due_for_audit() {
  // A crash or a hang has its function to tell by, and is slow to shrink.
  if (is_opaque_ || example_.violation.rule >= Rule::crash || ++sightings_ <= audits_ * audits_)
    return false;
  ++audits_;
  return true;
}

// Another bug may strike beside this one. But it strikes as often beside a scenario that passes, so
// only what is much commoner beside those that fail is taken to be this bug's.
void KnownBug::survey(Worker& worker, std::uint64_t attempts) {
  while (surveyed_.is_within(attempts)) {
    const std::size_t needs = needs_.size();
    if (const auto other = surveyed_.step(worker); other && weigh(*other, worker.profile(), 1)) {
      ++variants_;
      surveyed_.move_to(*other);
      if (needs_.size() != needs) surveyed_.mark();
    }
    if (const auto other = surveyed_.control(worker))
      weigh(*other, worker.profile(), -much_commoner);
  }
}

// Adds to the scores of its symptom and of the needs that it does without. Returns whether it is
// now a variant of this bug.
bool KnownBug::weigh(const Finding& other, const Profile& profile, int score) {
  if (!has_signature_of(other.violation)) return false;
  const Circumstances facts = circumstances_of(other, profile);
  const auto is_missed = [&](const Circumstance& need) { return !facts.contains(need); };
  if (std::ranges::any_of(needs_, [&](auto& need) { return is_firm(need) && is_missed(need); }))
    return false;
  const std::string symptom = symptom_of(other.violation);
  if ((symptom_scores_[symptom] += score) >= score_to_widen) symptoms_.insert(symptom);
  if (!symptoms_.contains(symptom)) return false;
  std::erase_if(needs_, [&](const Circumstance& need) {
    return is_missed(need) && (need_scores_[need] += score) >= score_to_widen;
  });
  return std::ranges::none_of(needs_, is_missed);
}

bool KnownBug::leads_to(Worker& worker, const std::string& signature) {
  if (!leads_to_.contains(signature)) {
    const bool leads = Neighbourhood(example_).leads_to(
        worker, [&](const Finding& other) { return other.violation.signature() == signature; });
    leads_to_.emplace(signature, leads);
  }
  return leads_to_.at(signature);
}

bool KnownBug::explains(Worker& worker, const Finding& shrunk) {
  const Profile& profile = worker.profile();
  const Violation& violation = shrunk.violation;
  const Circumstances facts = circumstances_of(shrunk, profile);
  const bool is_alike = has_signature_of(violation);
  while (!(is_alike ? shows_in(violation, facts) : has_needs(violation, facts)) &&
         surveyed_.is_within(full_survey)) {
    survey(worker, surveyed_.attempts() + first_survey);
  }
  if (shows_in(violation, facts)) return true;
  if (!has_needs(violation, facts)) return false;
  if (is_alike && variants_ < fewest_variants) return true;
  // What stray memory leads to depends on what lay there, so it may have no neighbours to ask.
  if (shrunk.flaky)
    return is_alike || (is_damage(example_.violation.rule) && is_damage(violation.rule));
  const auto shows_it = [&](const Finding& other) {
    return is_alike ? shows_in(other.violation, circumstances_of(other, profile))
                    : has_signature_of(other.violation);
  };
  return (!is_alike && leads_to(worker, violation.signature())) ||
         Neighbourhood(shrunk).leads_to(worker, shows_it);
}

void KnownBug::concede(const Violation& violation, const Circumstances& facts) {
  if (!has_needs(violation, facts)) {
    std::erase_if(needs_, [&](const Circumstance& need) {
      return !facts.contains(need) && ++missed_needs_[need] == concessions_to_widen;
    });
  }
  const std::string symptom = symptom_of(violation);
  if (++conceded_symptoms_[symptom] == concessions_to_widen) symptoms_.insert(symptom);
}

void KnownBugs::learn(Worker& worker, const std::string& name, const Finding& finding) {
  bugs_.emplace_back(name, finding, worker.profile());
}

std::optional<std::string> KnownBugs::recognize(Worker& worker, const Finding& failure) {
  if (bugs_.empty()) return std::nullopt;
  const Circumstances facts = circumstances_of(failure, worker.profile());
  for (KnownBug& bug : bugs_) {
    if (!bug.shows_in(failure.violation, facts)) continue;
    if (bug.is_due_for_audit()) break;
    return bug.name();
  }
  std::optional<std::string> name = investigate(worker, failure, facts);
  worker.restart();
  return name;
}

// A long scenario blurs the facts: it has a little of everything, and the subject may take another
// path through it than the model.
std::optional<std::string> KnownBugs::investigate(Worker& worker, const Finding& failure,
                                                  const Circumstances& facts) {
  std::vector<KnownBug*> suspects;
  for (KnownBug& bug : bugs_) {
    if (bug.may_explain(failure.violation)) suspects.push_back(&bug);
  }
  if (suspects.empty()) return std::nullopt;
  Finding shrunk = failure;
  for (const bool quick : {true, false}) {
    ShrinkOptions options{.keep_policy = false};
    if (quick) options.work = work_of_a_quick_shrink;
    shrunk = quick ? shrink(test_on(worker), worker.profile(), shrunk, options)
                   : shrink(worker, shrunk.scenario, shrunk.violation, options);
    if (shrunk.interrupted) interrupted ? throw Interrupted{} : throw OutOfTime{};
    for (KnownBug* bug : suspects) {
      if (!bug->explains(worker, shrunk)) continue;
      bug->concede(failure.violation, facts);
      return bug->name();
    }
  }
  return std::nullopt;
}

std::optional<std::string> KnownBugs::guess(const Profile& profile, const Finding& failure) const {
  const Circumstances facts = circumstances_of(failure, profile);
  for (const KnownBug& bug : bugs_) {
    if (bug.has_signature_of(failure.violation) || bug.shows_in(failure.violation, facts))
      return bug.name();
  }
  return std::nullopt;
}

bool KnownBugs::resembles_one(const Profile& profile, const Finding& failure) const {
  if (bugs_.empty()) return false;
  const Circumstances facts = circumstances_of(failure, profile);
  return std::ranges::any_of(
      bugs_, [&](const KnownBug& bug) { return bug.shows_in(failure.violation, facts); });
}

}  // namespace tenure
