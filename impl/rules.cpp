#include "tenure/impl/rules.hpp"

#include <cstring>

#include "tenure/impl/error.hpp"

namespace tenure::impl {
namespace {

// Reads a text word by word.
class Words {
 public:
  explicit Words(const char* text) : next_(text) { skip(0); }

  bool done() const { return length_ == 0; }

  bool take(const char* word) {
    if (std::strncmp(next_, word, length_) != 0 || word[length_] != '\0') return false;
    skip(length_);
    return true;
  }

  // The spellings go in the order of the rule's enum.
  template <class Rule, std::size_t Count>
  bool take_variant(Rule& rule, const char* const (&spellings)[Count]) {
    for (std::size_t variant = 0; variant < Count; ++variant) {
      if (!take(spellings[variant])) continue;
      rule = static_cast<Rule>(variant);
      return true;
    }
    return false;
  }

 private:
  void skip(std::size_t count) {
    next_ += count + std::strspn(next_ + count, " \t");
    length_ = std::strcspn(next_, " \t");
  }

  const char* next_;
  std::size_t length_ = 0;
};

Rules take_preset(Words& words) {
  if (words.take("hotspot-17") || words.take("hotspot-8") || words.take("hotspot-11") ||
      words.take("hotspot-21")) {
    return {};
  }
  if (words.take("hotspot-25")) {
    return {.flow = Rules::Flow::direct, .failed_promotion = Rules::FailedPromotion::stay};
  }
  if (words.take("textbook")) {
    return {.pretenure = Rules::Pretenure::above,
            .dynamic_age = Rules::DynamicAge::single,
            .guarantee = Rules::Guarantee::mean,
            .flow = Rules::Flow::simple,
            .full_ages = Rules::FullAges::keep,
            .dead_wood = Rules::DeadWood::off,
            .system_gc = Rules::SystemGc::minor_first};
  }
  throw Error(
      "the built-in heap has only the Serial and textbook policies: use textbook, hotspot-8, "
      "hotspot-11, hotspot-17, hotspot-21 or hotspot-25");
}

bool take_any_variant(Words& words, Rules& rules) {
  return words.take_variant(rules.pretenure, {"pretenure=above", "pretenure=at-least"}) ||
         words.take_variant(rules.dynamic_age,
                            {"dynamic-age=single", "dynamic-age=cumulative", "dynamic-age=off"}) ||
         words.take_variant(rules.guarantee, {"guarantee=mean", "guarantee=padded"}) ||
         words.take_variant(rules.flow, {"flow=simple", "flow=escalating", "flow=direct"}) ||
         words.take_variant(rules.failed_promotion,
                            {"failed-promotion=swap", "failed-promotion=stay"}) ||
         words.take_variant(rules.full_ages, {"full-ages=keep", "full-ages=reset"}) ||
         words.take_variant(rules.dead_wood, {"dead-wood=off", "dead-wood=on"}) ||
         words.take_variant(rules.system_gc, {"system-gc=minor-first", "system-gc=full-only"}) ||
         // Geometry turns flags into capacities, and a heap is given its capacities.
         words.take("geometry=plain") || words.take("geometry=small-old");
}

}  // namespace

Rules parse_rules(const char* text) {
  Words words(text);
  Rules rules = take_preset(words);
  while (!words.done()) {
    if (!take_any_variant(words, rules)) {
      throw Error("unknown variant: after the policy, write RULE=VARIANT as in dynamic-age=off");
    }
  }
  return rules;
}

}  // namespace tenure::impl
