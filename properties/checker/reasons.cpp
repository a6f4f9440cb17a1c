#include "tenure/properties/checker/reasons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tenure {
namespace {

// Which policies a row applies to.
using Test = bool (*)(const Policy&);
bool always(const Policy& /*policy*/) { return true; }
bool of_parallel(const Policy& policy) { return policy.collector == Collector::parallel; }
bool of_serial(const Policy& policy) { return !of_parallel(policy); }
bool of_parallel_until_21(const Policy& policy) { return of_parallel(policy) && policy.jdk <= 21; }
template <auto Member, auto Value>
bool with(const Policy& policy) {
  return policy.rules.*Member == Value;
}
constexpr Test escalating = with<&Rules::flow, Flow::escalating>;
constexpr Test by_average = with<&Rules::full_after_minor, FullAfterMinor::by_average>;
constexpr Test with_dead_wood = with<&Rules::dead_wood, DeadWood::on>;
bool with_dynamic_age(const Policy& policy) { return policy.rules.dynamic_age != DynamicAge::off; }
bool resets_ages(const Policy& policy) {
  return policy.rules.full_ages == FullAges::reset || (of_parallel(policy) && policy.jdk <= 11);
}

struct QuestionWording {
  Rule rule;
  std::string_view name;
  std::string_view left;
  std::string_view right;
  Test applies = always;
};

constexpr std::array<QuestionWording, question_count> questions{{
    {Rule::tlab, "fits the TLAB", "size", "the TLAB's free space"},
    {Rule::tlab, "the TLAB is kept", "its free space", "the waste limit"},
    {Rule::tlab, "a new TLAB fits", "the least TLAB", "Eden's free space"},
    {Rule::eden_first, "fits Eden", "size", "Eden's free space"},
    {Rule::eden_first, "is larger than Eden", "size", "Eden's capacity", of_serial},
    {Rule::eden_first, "fits from-space", "size", "from-space's free space", escalating},
    {Rule::eden_first, "fits old", "size", "old's free space"},
    {Rule::pretenure, "is pretenured", "size", "the pretenure threshold", of_serial},
    {Rule::eden_first, "is half of Eden", "size", "half of Eden", of_parallel},
    {Rule::sizing, "calls for larger regions", "a 2,048th of the heap", "the limit", is_g1},
    {Rule::humongous, "is humongous", "size", "half a region", is_g1},
    {Rule::pause, "starts marking", "old's regions and this object",
     "InitiatingHeapOccupancyPercent of the heap", is_g1},
    {Rule::age_threshold, "is below the threshold", "age", "the threshold"},
    {Rule::age_threshold, "fits to-space", "size", "to-space's free space"},
    {Rule::failed_promotion, "promotion fits old", "size", "old's free space"},
    {Rule::age_threshold, "fits the buffer", "size", "the rest of the buffer", of_parallel},
    {Rule::age_threshold, "is worth a new buffer", "size", "half a buffer", of_parallel},
    {Rule::age_threshold, "a new buffer fits", "a new buffer's size", "the space's free bytes",
     of_parallel},
    {Rule::dynamic_age, "an age passes the target", "survivor bytes", "the target",
     with_dynamic_age},
    {Rule::promotion_guarantee, "old holds all of young", "old's free space", "young's used bytes"},
    {Rule::promotion_guarantee, "old holds the average", "old's free space",
     "the average promoted"},
    {Rule::pause, "old is nearly full", "old's free space", "the reserve", escalating},
    {Rule::pause, "old is below the average", "old's free space", "the average promoted",
     by_average},
    {Rule::full_collection, "a dead run stays", "dead run", "the dead-wood budget",
     [](const Policy& policy) { return of_serial(policy) && with_dead_wood(policy); }},
    {Rule::full_collection, "a region slides into the space", "its region's live bytes",
     "the space's free bytes", of_parallel_until_21},
    {Rule::full_collection, "slides into the space", "size", "the space's free bytes"},
}};

struct OutcomeWording {
  Rule rule;
  std::string_view name;
  Test applies = always;
};

constexpr std::array<OutcomeWording, outcome_count> outcomes{{
    {Rule::eden_first, "allocated in Eden"},
    {Rule::eden_first, "allocated in from-space", escalating},
    {Rule::eden_first, "allocated in old"},
    {Rule::out_of_memory, "out of memory"},
    {Rule::pretenure, "PretenureSizeThreshold ignored", of_parallel},
    {Rule::eager_reclaim, "reclaimed eagerly", is_g1},
    {Rule::eden_first, "offered to old in a death march", of_parallel_until_21},
    {Rule::promotion_guarantee, "guaranteed"},
    {Rule::promotion_guarantee, "risked on the average"},
    {Rule::promotion_guarantee, "refused on the average"},
    {Rule::promotion_guarantee, "refused: HandlePromotionFailure is off",
     with<&Rules::guarantee, Guarantee::mean>},
    {Rule::promotion_guarantee, "refused: to-space is not empty"},
    {Rule::survivors, "minor collection"},
    {Rule::survivors, "kept alive by a dead old object"},
    {Rule::age_threshold, "copied to to-space"},
    {Rule::age_fits_4_bits, "reached age 15"},
    {Rule::age_fits_4_bits, "stayed at age 15",
     [](const Policy& policy) { return policy.dialect.highest_threshold > max_age; }},
    {Rule::age_threshold, "promoted by age"},
    {Rule::dynamic_age, "promoted by dynamic age", with_dynamic_age},
    {Rule::age_threshold, "promoted by overflow"},
    {Rule::failed_promotion, "stranded"},
    {Rule::age_threshold, "turned away by a closed space", of_parallel},
    {Rule::age_threshold, "placed by the visiting order"},
    {Rule::dynamic_age, "threshold lowered", with_dynamic_age},
    {Rule::dynamic_age, "threshold at its maximum", of_serial},
    {Rule::dynamic_age, "threshold fixed", of_parallel},
    {Rule::sizing, "adaptive sizing starts", of_parallel},
    {Rule::failed_promotion, "minor collection succeeded"},
    {Rule::failed_promotion, "promotion failed"},
    {Rule::pause, "full collection on request"},
    {Rule::pause, "full collection for an object bound for old",
     [](const Policy& policy) { return !of_parallel_until_21(policy); }},
    {Rule::pause, "full collection in place of a refused minor one"},
    {Rule::pause, "full collection because the last one was tight", escalating},
    {Rule::pause, "full collection after a failed promotion"},
    {Rule::pause, "full collection because Eden is still too small",
     [](const Policy& policy) { return escalating(policy) || of_parallel_until_21(policy); }},
    {Rule::pause, "full collection because old is nearly full",
     [](const Policy& policy) { return escalating(policy) || by_average(policy); }},
    {Rule::pause, "full collection as the last resort"},
    {Rule::full_collection, "dead wood left", with_dead_wood},
    {Rule::full_collection, "moved to old"},
    {Rule::full_collection, "left in the young generation"},
    {Rule::full_collection, "age reset", resets_ages},
    {Rule::full_collection, "age kept by a hash or lock", resets_ages},
    {Rule::full_collection, "heap left tight",
     [](const Policy& policy) { return policy.rules.flow != Flow::simple; }},
}};

const QuestionWording& wording(Question question) {
  return questions.at(static_cast<std::size_t>(question));
}
const OutcomeWording& wording(Outcome outcome) {
  return outcomes.at(static_cast<std::size_t>(outcome));
}

}  // namespace

Rule rule_of(Question question) { return wording(question).rule; }
Rule rule_of(Outcome outcome) { return wording(outcome).rule; }
std::string_view name_of(Question question) { return wording(question).name; }
std::string_view name_of(Outcome outcome) { return wording(outcome).name; }

// G1 is held to only a few.
bool applies(Question question, const Policy& policy) {
  using enum Question;
  constexpr std::array of_g1{regions_grow, humongous, below_threshold, age_passes_target};
  return is_g1(policy) ? std::ranges::count(of_g1, question) != 0
                       : wording(question).applies(policy);
}
bool applies(Outcome outcome, const Policy& policy) {
  using enum Outcome;
  constexpr std::array of_g1{reclaimed_eagerly,    copied,       promoted_by_age,
                             promoted_by_overflow, stranded,     threshold_lowered,
                             threshold_at_max,     moved_to_old, age_reset,
                             age_preserved};
  return is_g1(policy) ? std::ranges::count(of_g1, outcome) != 0 : wording(outcome).applies(policy);
}

std::string to_string(const Decision& decision) {
  return to_string(decision, [](std::uint64_t number) { return std::to_string(number); });
}

std::string to_string(const Decision& decision, std::string (*spell)(std::uint64_t number)) {
  constexpr std::array holding{"<", "<=", ">=", ">"};
  constexpr std::array failing{">=", ">", "<", "<="};
  const auto& signs = decision ? holding : failing;
  return fmt::format("{} {} {} {} {}", wording(decision.question).left, spell(decision.left),
                     signs.at(static_cast<std::size_t>(decision.relation)),
                     wording(decision.question).right, spell(decision.right));
}

}  // namespace tenure
