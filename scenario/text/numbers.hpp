// Numbers with units, and the arithmetic on them that Java programs use.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "tenure/scenario/text/scanner.hpp"

namespace tenure::text {

// 1024 for "K", "kb" or "KiB", and so on.
std::optional<std::uint64_t> unit_named(std::string_view name);

// "4096", "4_096", "0x1000", "4K" or "4096L". Nothing if it is no such thing, or overflows.
std::optional<std::uint64_t> parse_number(std::string_view word);

// With K, M or G where that is exact.
std::string format_size(std::uint64_t size);

// One number, with no arithmetic.
std::uint64_t read_number(Scanner& in);

using Constants = std::unordered_map<std::string_view, std::uint64_t>;

// Numbers, constants and names such as _1MB, joined by + - * / << and parentheses.
std::uint64_t read_expression(Scanner& in, const Constants& constants);
// The same, and "WHAT is at most MOST" if it is more.
std::uint32_t read_at_most(Scanner& in, const Constants& constants, std::uint32_t most,
                           std::string_view what);

}  // namespace tenure::text
