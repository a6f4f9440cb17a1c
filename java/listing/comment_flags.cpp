#include "tenure/java/listing/comment_flags.hpp"

#include <fmt/format.h>

#include <set>

#include "tenure/java/listing/comment_rows.hpp"
#include "tenure/scenario/text/flag_values.hpp"
#include "tenure/scenario/text/flags.hpp"

namespace tenure::java {
namespace {

using text::Flag;
using Flags = std::vector<Flag>;

// Such as "-Xms20M, -Xmx20M and -Xmn10M fix the heap's size".
bool explains_sizes(const std::vector<Row>& rows, std::size_t comment) {
  bool ends_in_prose = false;
  for (const Row& row : rows) {
    if (row.comment != comment) continue;
    if (!std::ranges::all_of(row.flags, [](auto& flag) { return flag.name.starts_with("-Xm"); }))
      return false;
    ends_in_prose = row.ends_in_prose;
  }
  return ends_in_prose;
}

}  // namespace

Flags comment_flags(std::string_view plain, const Settings& settings, const Seen& seen) {
  const Comments comments = read_comments(plain, seen.class_name);
  const std::vector<Row>& rows = comments.rows;
  if (rows.empty() && !seen.listing) return {};
  const auto gather = [&](auto is_wanted, Flags flags = {}) {
    for (const Row& row : rows) {
      if (is_wanted(row)) flags.insert(flags.end(), row.flags.begin(), row.flags.end());
    }
    return flags;
  };
  const auto effect_of = [&](const Flags& flags) {
    Settings changed = settings;
    apply_flags(flags, changed);
    return format_flags(changed);
  };
  Flags all = gather([](const Row&) { return true; });
  const std::string effect = effect_of(all);
  const auto require_same = [&](const Row& row, const Flags& flags) {
    if (effect_of(flags) == effect) return;
    row.flags[0].fail(fmt::format(
        "the flags in comments disagree: these give `{}`, and with the others it is `{}`. Keep one "
        "set, or put the flags on a line of their own, outside a comment",
        effect_of(flags), effect));
  };
  for (const Row& row : rows) {
    require_same(row, gather([&](const Row& other) { return &other == &row; }, all));
  }

  // A comment that sizes the heap is a whole command line. It takes flags only from comments that
  // are none, and that are not about a method which never runs.
  std::set<std::size_t> whole;
  std::set<std::size_t> idle;
  for (const Row& row : rows) {
    if (find_flag(row.flags, {"-Xmx", "MaxHeapSize"}) != nullptr) whole.insert(row.comment);
    for (const auto [begin, end] : seen.idle_methods) {
      if (row.comment >= begin && row.comment < end) idle.insert(row.comment);
    }
  }
  if (idle.empty()) std::erase_if(whole, [&](auto each) { return explains_sizes(rows, each); });
  for (const std::size_t comment : whole) {
    require_same(*std::ranges::find(rows, comment, &Row::comment), gather([&](const Row& row) {
      return row.comment == comment || !(whole.contains(row.comment) || idle.contains(row.comment));
    }));
  }

  const auto would_matter = [&](const Flag& mention) {
    Flags more = all;
    more.push_back(mention);
    try {
      return find_flag(all, {mention.name}) == nullptr && effect_of(more) != effect;
    } catch (const text::Fault&) {
      return false;  // so the number is no value of it
    }
  };
  if (const auto doubt = std::ranges::find_if(comments.mentions, would_matter);
      doubt != comments.mentions.end()) {
    doubt->fail(fmt::format(
        "this may mean {}: if so, write it that way; if not, put the run's flags on a line of "
        "their own, outside a comment",
        text::spelling(*doubt)));
  }
  return all;
}

}  // namespace tenure::java
