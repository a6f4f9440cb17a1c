#include "tenure/fuzz/pace.hpp"

#include <algorithm>
#include <utility>

namespace tenure::fuzz {
namespace {

// Several times what a short case takes.
constexpr Work most_cheap = 8192;
constexpr std::size_t most_recent = 1 << 16;  // keeps a long campaign's memory bounded

struct Terms {
  Work divisor;  // of the cheap inputs' work
  Work price;    // that it must have saved up, so that a short campaign is not spent on one input
};
constexpr std::array<Terms, Pace::dearest + 1> terms{{{1, 0},
                                                      {2, 32 * most_cheap},     // trials
                                                      {2, 64 * most_cheap},     // long_cases
                                                      {2, 8 * most_cheap},      // enlarging
                                                      {8, 8 * most_cheap},      // dear
                                                      {8, 64 * most_cheap},     // dearer
                                                      {8, 512 * most_cheap}}};  // dearest

std::size_t hash_of(std::string_view input) { return std::hash<std::string_view>{}(input); }

}  // namespace

Pace::Account Pace::account_of(std::string_view input) {
  const std::size_t hash = hash_of(input);
  if (auto node = earlier_.extract(hash)) recent_.insert(std::move(node));
  const auto known = recent_.find(hash);
  return known != recent_.end() ? known->second : cheap;
}

bool Pace::grant(Account account) {
  if (spent_[account] + terms[account].price > spent_[cheap] / terms[account].divisor) return false;
  granted_ = account;
  return true;
}

void Pace::book(std::string_view input, Work work) {
  // A stored input, or a small change, may turn out dear. That earns the others nothing.
  const Account account = std::exchange(granted_, cheap);
  spent_[account] += account == cheap ? std::min(work, most_cheap) : work;
  if (work <= most_cheap) return;
  if (recent_.size() >= most_recent) earlier_ = std::exchange(recent_, {});
  recent_[hash_of(input)] =
      work <= terms[dear].price ? dear : (work <= terms[dearer].price ? dearer : dearest);
}

}  // namespace tenure::fuzz
