#include "tenure/fuzz/pace.hpp"

#include <utility>

namespace tenure::fuzz {
namespace {

// About twenty times what a short case takes.
constexpr Work most_cheap = 8192;
// Each account starts this far in debt, so that the first moments go to cheap inputs.
constexpr Work first_debt = 32 * most_cheap;
constexpr std::size_t most_recent = 1 << 16;

std::size_t hash_of(std::string_view input) { return std::hash<std::string_view>{}(input); }

}  // namespace

Pace::Account Pace::account_of(std::string_view input) {
  const std::size_t hash = hash_of(input);
  if (auto node = earlier_.extract(hash)) recent_.insert(std::move(node));
  const auto known = recent_.find(hash);
  return known != recent_.end() ? known->second : cheap;
}

bool Pace::grant(Account account) {
  const Work parts = account == trials || account == long_cases ? 4 : 16;
  if (account != cheap && (first_debt + spent_[account]) * parts > total_) return false;
  granted_ = account;
  return true;
}

void Pace::book(std::string_view input, Work work) {
  total_ += work;
  spent_[std::exchange(granted_, cheap)] += work;
  if (work <= most_cheap) return;
  if (recent_.size() >= most_recent) earlier_ = std::exchange(recent_, {});
  recent_[hash_of(input)] =
      work <= 8 * most_cheap ? dear : (work <= 64 * most_cheap ? dearer : dearest);
}

}  // namespace tenure::fuzz
