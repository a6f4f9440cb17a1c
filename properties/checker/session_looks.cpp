// What is looked at after a step, and after each collection within it.
#include <algorithm>

#include "tenure/properties/checker/session.hpp"

namespace tenure {
namespace {

void copy_totals(const tenure_usage& usage, Observation& seen) {
  std::ranges::copy(usage.used_bytes, seen.used.values.begin());
  seen.threshold = usage.threshold;
  seen.full_collections = usage.full_collections;
}

std::string which_of(const std::vector<Report>& reports, std::size_t count) {
  constexpr std::array kinds{"a minor one", "a full one", "a minor one that failed"};
  const auto kind = [&](std::size_t nth) {
    return kinds.at(static_cast<std::size_t>(reports[nth - 1].kind));
  };
  const std::string which =
      fmt::format("it showed after collection {} of this step, {}", count, kind(count));
  return count == 1 ? which
                    : fmt::format("{}; all was well after {} before it", which, kind(count - 1));
}

}  // namespace

void Session::on_collection(Collection kind) noexcept {
  constexpr std::size_t most_in_a_step = 1000;
  if (!may_collect_) return;
  if (!takes_reports()) {
    heard_ = true;
    return;
  }
  if (deferred_) {
    ++collections_after_breach_;
    return;
  }
  try {
    if (kind > Collection::failed_minor) {
      heap_.impossible(fmt::format("it passed {} to collected(), which is no tenure_collection",
                                   static_cast<int>(kind)));
    }
    if (report_count_ == most_in_a_step) {
      breach(Rule::pause, "collections in this step", "a few", "a thousand");
    }
    reports_.resize(std::max(reports_.size(), report_count_ + 1));
    Report& report = reports_[report_count_++];
    report.kind = kind;
    walk(heap_.usage(), kind, {}, report.seen);
  } catch (...) {
    deferred_ = std::current_exception();
  }
}

void Session::rethrow_deferred() const {
  try {
    std::rethrow_exception(deferred_);
  } catch (Breach& breach) {
    if (report_count_ + collections_after_breach_ > 1) {
      breach.violation.reasons.push_back(which_of(reports_, report_count_));
    }
    throw;
  }
}

void Session::reached(ObjectId id, tenure_ref ref) {
  // A walk of many objects is no hang, however slowly the subject answers.
  if (options_.position != nullptr) options_.position->beat();
  oracles_.tell([&](auto& oracle) { oracle.reached(id, ref); });
}

void Session::ran_out() {
  oracles_.tell([&](auto& oracle) { oracle.ran_out(walking_); });
}

void Session::walk(const tenure_usage& usage, std::optional<Collection> after, Inspector::Walk what,
                   Observation& seen) {
  what.old_is_unmoved = plan_.follows_model() && after != Collection::full &&
                        usage.full_collections == fulls_at_last_walk_;
  fulls_at_last_walk_ = usage.full_collections;
  walking_ = {after, after.has_value() || seen_.collected};
  inspector_.inspect(what);

  const std::vector<tenure_object>& objects = inspector_.objects();
  copy_totals(usage, seen);
  seen.objects.resize(objects.size());
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const ObjectId id = inspector_.ids()[i];
    seen.objects[i] = {graph_[id].number, id, static_cast<Space>(objects[i].space), objects[i].age};
  }
  // A failed minor collection frees nothing, and what it did not reach means nothing either.
  if (after == Collection::failed_minor) {
    std::erase_if(seen.objects, [](const Placement& each) { return each.id == null_object; });
  }
  const Look look{after, usage, seen, what.fresh_ref != 0 ? what.fresh : null_object};
  oracles_.tell([&](auto& oracle) { oracle.looked(look); });
}

// A subject with no policy may free or move objects without counting a collection. In a short case
// a walk follows every chance that it had to. In a long one they take an eighth of the work.
bool Session::may_guess() {
  const Fuel& fuel = driver_.fuel;
  const Work at_once = profile_.has(TENURE_SLOW) ? 64 : 8192;
  if (spent_on_guesses_ + fuel.walk() > at_once + fuel.used() / 8) return false;
  spent_on_guesses_ += fuel.walk();
  return true;
}

// Only what the step touched.
void Session::check_effect(const Statement& statement, ObjectId fresh) {
  seen_.placed.reset();
  seen_.out_of_memory = !done_;
  if (fresh != null_object && result_ != 0) {
    const bool located = subject_.locate != nullptr;
    const tenure_object place = located ? heap_.locate(result_) : tenure_object{};
    if (located) seen_.placed = heap_.space_of(place);
    inspector_.admit(fresh, result_, located ? &place : nullptr);
    oracles_.tell([&](auto& oracle) { oracle.born(fresh, result_, located ? &place : nullptr); });
  }
  if (operand_.ref == 0) return;
  if (plan_.has(Check::looks)) {
    const Op op = statement.op;
    const std::uint64_t count = op == Op::copy ? statement.amount
                                : op == Op::resize || op == Op::act_on
                                    ? graph_[operand_.id].shape.refs
                                : op == Op::store ? 1
                                                  : 0;
    inspector_.check_fields(operand_.id, operand_.ref, statement.target_index,
                            static_cast<std::uint32_t>(count));
  }
  oracles_.tell([&](auto& oracle) { oracle.used(statement, operand_.id, operand_.ref); });
}

void Session::count(const Statement& statement, std::uint64_t minors, std::uint64_t fulls) {
  const Op op = statement.op;
  if (op == Op::gc_minor) {
    ++tally_.asked_minors;
    if (minors != 0) ++tally_.minors_done;
    if (minors == 0 && fulls != 0) ++tally_.minors_made_full;
  }
  if (op == Op::gc_full) {
    ++tally_.asked_fulls;
    if (fulls != 0) ++tally_.fulls_done;
  }
  if (op == Op::allocate || op == Op::press) tally_.unasked_collections += minors + fulls;
  if (op == Op::allocate && !scene_.refused) ++(done_ ? tally_.allocations : tally_.refusals);
  Tally::Runtime& runtime = tally_.runtime;
  if (subject_.phases != nullptr) ++runtime.phases[usage_.phase];
  if (op == Op::set_weak_root || op == Op::store_weak) ++runtime.weak_writes;
  for (const Notice& notice : seen_.notices)
    ++(notice.what == Notice::What::cleared ? runtime.cleared : runtime.finalized);
  if (plan_.has(Check::layout)) return;
  if (adds_finalizer(op)) ++runtime.finalizers;
  if (op == Op::refuse) ++runtime.refuses;
  if (scene_.refused) ++runtime.refused_steps;
  if (had_say_ && (overwrites(op) || adds_finalizer(op)) && !scene_.refused)
    ++(done_ ? runtime.calls_done : runtime.calls_failed)[static_cast<std::size_t>(op)];
}

void Session::look(const Statement& statement, ObjectId fresh) {
  scene_.liveness.changed();
  check_effect(statement, fresh);

  const Op op = statement.op;
  const std::uint64_t minors_before = usage_.minor_collections;
  const std::uint64_t fulls_before = usage_.full_collections;
  heap_.read_usage(usage_);
  if (usage_.minor_collections < minors_before || usage_.full_collections < fulls_before) {
    heap_.impossible("a count of collections in usage() went down");
  }
  const std::vector<Vocabulary::Name>& phases = profile_.vocabulary.phases;
  if (usage_.phase != 0 && usage_.phase >= phases.size())
    heap_.impossible(fmt::format("usage() gives phase {}, which `phases` lacks", usage_.phase));
  seen_.phase = usage_.phase != 0 ? phases[usage_.phase].word : no_word;
  const std::uint64_t minors = usage_.minor_collections - minors_before;
  const std::uint64_t fulls = usage_.full_collections - fulls_before;
  if (auto& debt = scene_.liveness.debt) debt->settled &= minors == 0 && fulls == 1;
  if (minors + fulls != 0) pressed_in_vain_ = 0;
  copy_totals(usage_, seen_);
  const bool has_policy = plan_.has(Check::policy);
  seen_.collected = minors + fulls + report_count_ > 0 || (heard_ && !has_policy);

  const bool reported = report_count_ > 0;
  const bool asked = op == Op::gc_minor || op == Op::gc_full;
  const bool wanted = reported ? options_.log != nullptr
                               : seen_.collected || asked || op == Op::look_on ||
                                     (!has_policy && had_say_ && may_guess());
  const bool walks = (wanted && plan_.has(Check::looks)) || (seen_.out_of_memory && !reported);
  if (walks) {
    // Only a collection that was asked for, or is claimed to be HotSpot's kind, is known to be
    // complete: an incremental cycle may keep what died while it ran.
    std::optional<Collection> after;
    if (minors == 1 && fulls == 0 && !seen_.out_of_memory) after = Collection::minor;
    if (op == Op::gc_full || (fulls > 0 && plan_.follows_model())) after = Collection::full;
    try {
      walk(usage_, reported ? std::nullopt : after, {fresh, fresh != null_object ? result_ : 0},
           seen_);
    } catch (Breach& breach) {
      if (reported || minors + fulls < 2) throw;
      breach.violation.reasons.push_back(
          fmt::format("this step ran {} minor and {} full collections, and the heap was walked "
                      "after the last: TENURE_REPORTS_COLLECTIONS would tell which is at fault",
                      minors, fulls));
      throw;
    }
  }
  // With no collection, the model still holds the young garbage that the walk did not reach.
  may_forget_ = seen_.collected || ((walks || wanted) && !has_policy);
  if (!graph_.ties().notices.empty() || !seen_.notices.empty())
    seen_.notices = graph_.ties().notices;
  count(statement, minors, fulls);

  const bool by_report = takes_reports() && (reported || !seen_.collected);
  const Step step{op, fresh, seen_,
                  by_report ? std::optional(std::span<const Report>(reports_).first(report_count_))
                            : std::nullopt,
                  walks || reported ? &inspector_.strongly_reached() : nullptr};
  oracles_.tell([&](auto& oracle) { oracle.ended({statement, step, minors, fulls}); });
}

}  // namespace tenure
