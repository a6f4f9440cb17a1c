#include "tenure/impl/tenuring.hpp"

#include "tenure/impl/object.hpp"

namespace tenure::impl {

std::uint32_t AgeTable::next_threshold(const Config& config) const {
  const Rules::DynamicAge rule = config.rules.dynamic_age;
  if (rule == Rules::DynamicAge::off || config.threshold_is_fixed) return config.max_threshold;

  const std::size_t desired_words =
      config.survivor_bytes / word_bytes * config.target_survivor_percent / 100;
  std::size_t counted_words = 0;
  for (std::uint32_t age = 1; age < config.max_threshold; ++age) {
    if (rule == Rules::DynamicAge::single) counted_words = 0;
    counted_words += words[age];
    if (counted_words > desired_words) return age;
  }
  return config.max_threshold;
}

void PromotionHistory::add(std::uint64_t promoted_bytes, const Config& config) {
  ++count_;
  total_bytes_ += promoted_bytes;

  // The first samples weigh more, so that the starting zero is soon forgotten.
  const std::uint64_t early_percent = 100 / count_;
  const auto weight = static_cast<float>(early_percent > config.average_weight_percent
                                             ? early_percent
                                             : config.average_weight_percent);
  const auto blend = [weight](float past, float now) {
    return (100 - weight) * past / 100 + weight * now / 100;
  };
  const auto sample = static_cast<float>(promoted_bytes);
  average_ = blend(average_, sample);
  if (promoted_bytes != 0) deviation_ = blend(deviation_, __builtin_fabsf(sample - average_));
  padded_ = average_ + static_cast<float>(config.promoted_padding) * deviation_;
}

bool PromotionHistory::mean_is_below(std::uint64_t bytes) const {
  return count_ == 0 ? bytes > 0 : Wide{bytes} * count_ > total_bytes_;
}

std::uint64_t PromotionHistory::padded_average_bytes() const {
  return padded_ < 0x1p64F ? static_cast<std::uint64_t>(padded_) : UINT64_MAX;
}

}  // namespace tenure::impl
