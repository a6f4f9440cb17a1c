// Shares a fuzzer's work between cheap inputs and dear ones. A few inputs with long loops or huge
// objects would otherwise take nearly all of it, and most bugs need neither. It decides only which
// inputs are made, never how one runs.
#pragma once

#include <array>
#include <string_view>
#include <unordered_map>

#include "tenure/properties/checker/fuel.hpp"

namespace tenure::fuzz {

class Pace {
 public:
  // Each way to come by an input has an account, which may spend a part of what `cheap` has.
  enum Account : std::uint8_t { cheap, trials, long_cases, enlarging, dear, dearer, dearest };

  // The account for changes to an input, by what that input took.
  Account account_of(std::string_view input);
  // Whether the account has some of that left. If so, the next input is booked to it.
  bool grant(Account account);
  void book(std::string_view input, Work work);

 private:
  using Inputs = std::unordered_map<std::size_t, Account>;  // by their hashes

  std::array<Work, dearest + 1> spent_{};
  Account granted_ = cheap;
  // The inputs that were not cheap. One that is never asked for is forgotten in time.
  Inputs recent_;
  Inputs earlier_;
};

}  // namespace tenure::fuzz
