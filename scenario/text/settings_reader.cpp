#include "tenure/scenario/text/settings_reader.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/limits.hpp"
#include "tenure/scenario/text/numbers.hpp"

namespace tenure::text {
namespace {

constexpr auto setting_words =
    std::to_array<std::string_view>({"policy", "flags", "heap", "resident", "history", "startup"});

// Takes the keyword of a setting, if one stands here.
std::string_view take_keyword(Scanner& in) {
  for (const std::string_view keyword : setting_words) {
    if (in.accept_word(keyword)) return keyword;
  }
  return {};
}

Policy read_policy(Scanner& in) {
  const Scanner at = in;
  std::string words;
  while (in.peek() != '\n' && in.peek() != ';') {
    const auto word = prefix_of(in.rest(), [](char c) { return is_name_part(c) || c == '-'; });
    if (word.empty()) in.expected("a policy or a variant");
    for (const char c : in.take(word.size())) words += to_lower(c);
    words += in.accept('=') ? '=' : ' ';
    if (words.size() > 1000) at.fail("this is too long for a policy");
  }
  try {
    return parse_policy(words);
  } catch (const InputError& error) {
    at.fail(error.what());
  }
}

Bytes read_bytes(Scanner& in, std::string_view what, Bytes least) {
  const Scanner at = in;
  const Bytes bytes = read_expression(in, {});
  if (bytes < least || bytes > max_heap_bytes || bytes % word_bytes != 0) {
    at.fail(fmt::format("{} must be a multiple of 8 from {} to {}, not {}", what, least,
                        format_size(max_heap_bytes), bytes));
  }
  return bytes;
}

}  // namespace

bool SettingsReader::is_at_setting(const Scanner& in) {
  Scanner after = in;
  if (take_keyword(after).empty()) return looks_like_flags(in);
  return (after.peek() != '=' && after.peek() != '[' && after.peek() != '.') ||
         looks_like_flags(in);
}

void SettingsReader::read(Scanner& in) {
  const Scanner at = in;
  const std::string_view keyword = take_keyword(in);
  if (keyword.empty() || keyword == "flags") {
    const std::size_t known = flags.size();
    read_flag_line(in, flags);
    for (Flag& flag : std::span(flags).subspan(known)) flag.is_pasted = keyword.empty();
    has_flags_line |= !keyword.empty();
    if (keyword.empty() && !pasted_offset) pasted_offset = at.offset();
    return;
  }
  if (std::ranges::count(seen_, keyword) > 0) {
    at.fail(fmt::format("this is the second `{}` line: keep one", keyword));
  }
  seen_.push_back(keyword);
  in.accept(':');
  if (keyword == "policy") {
    const Policy own = read_policy(in);
    if (!std::exchange(names_policy, true)) settings.policy = own;
  } else if (keyword == "heap") {
    heap_offset_ = at.offset();
    read_heap(in);
  } else if (keyword == "history") {
    read_history(in);
  } else if (keyword == "startup") {
    startup_offset_ = in.offset();
    settings.startup = read_bytes(in, "startup", 16);
  } else {
    resident_offset_ = in.offset();
    settings.resident = read_bytes(in, "resident", 0);
  }
  in.require_end();
}

void SettingsReader::read_heap(Scanner& in) {
  const Scanner at = in;
  Capacities heap;
  const auto read_capacity = [&](std::string_view name, Bytes& capacity) {
    if (capacity != 0 || !in.accept_word(name)) return false;
    in.require('=');
    capacity = read_bytes(in, name, word_bytes);
    in.accept(',');
    return true;
  };
  for (int i = 0; i < 3; ++i) {
    if (!read_capacity("eden", heap.eden) && !read_capacity("survivor", heap.survivor) &&
        !read_capacity("old", heap.old)) {
      in.expected("each of eden, survivor and old once, as in `heap eden=4K survivor=512 old=32K`");
    }
  }
  if (heap.total() > max_heap_bytes) {
    at.fail(fmt::format("a heap takes at most {} in all", format_size(max_heap_bytes)));
  }
  settings.heap = heap;
}

void SettingsReader::read_history(Scanner& in) {
  while (in.peek() != '\n' && in.peek() != ';') {
    const Scanner at = in;
    if (settings.history.size() == max_history) {
      at.fail(fmt::format("a history has at most {} samples", max_history));
    }
    settings.history.push_back(read_number(in));
    if (settings.history.back() > max_heap_bytes) {
      at.fail(fmt::format("a sample is at most {}", format_size(max_heap_bytes)));
    }
    in.accept(", ");  // a bare comma may be a thousands separator
  }
}

Settings SettingsReader::finish() const {
  Settings whole = settings;
  const Collector collector = collector_named(flags).value_or(whole.policy.collector);
  if (!names_policy && collector != whole.policy.collector)
    whole.policy =
        preset_for(collector, whole.policy.jdk != 0 ? whole.policy.jdk : default_policy().jdk);
  whole.tuning = default_tuning(whole.policy);
  if (whole.heap && is_g1(whole.policy))
    throw Fault{heap_offset_, "G1 has regions, and no spaces for a `heap` line: use -Xmx and -Xmn"};
  apply_flags(flags, whole);
  if (const Bytes old = capacities(whole).old; whole.resident > old) {
    throw Fault{resident_offset_, fmt::format("resident {} does not fit old, which holds {} bytes",
                                              whole.resident, old)};
  }
  if (whole.startup > most_startup(whole)) {
    throw Fault{startup_offset_,
                "startup needs -XX:+UseTLAB and no `heap` line, and is at most half of Eden"};
  }
  return whole;
}

}  // namespace tenure::text
