#include "tenure/java/real_jvm.hpp"

#include <fmt/ranges.h>

#include "tenure/scenario/text/flag_values.hpp"
#include "tenure/scenario/text/idle_flags.hpp"
#include "tenure/scenario/text/numbers.hpp"

namespace tenure::java {
namespace {

constexpr Bytes least_eden = 192 * kib;  // JDK 17 cannot collect until it has used about this

void require_interpreted(const std::vector<text::Flag>& flags, const Interpreter& java) {
  const text::Flag* mode = find_flag(flags, {"-Xint", "-Xmixed"});
  if (mode != nullptr && mode->name == "-Xint") return;
  const bool is_eager = find_flag(flags, {"CompileThreshold"}) != nullptr;
  if (const auto offset = is_eager ? java.listing : java.hot_at) {
    throw text::Fault{*offset, fmt::format("a JVM may compile this, and then free an object early "
                                           "or never make it: add -Xint, {}",
                                           or_name_a_policy)};
  }
}

}  // namespace

const text::Flag* small_metaspace(const std::vector<text::Flag>& flags) {
  for (const std::string_view name : text::metaspace_flags) {
    const text::Flag* flag = find_flag(flags, {name});
    if (flag != nullptr && text::parse_number(flag->value) < text::ample_metaspace) return flag;
  }
  return nullptr;
}

void require_modelled_jvm(const std::vector<text::Flag>& flags, const Settings& settings,
                          std::size_t offset, const Interpreter& java) {
  std::vector<std::string_view> causes;
  std::vector<std::string> missing;
  if (find_flag(flags, {"UseSerialGC"}) == nullptr) {
    causes.emplace_back("no collector is named, so JDK 17 would use G1 (and JDK 8 Parallel)");
    missing.emplace_back("-XX:+UseSerialGC");
  }
  const text::Flag* size = find_flag(flags, {"-Xmx", "MaxHeapSize"});
  if (size == nullptr && !settings.heap) {
    causes.emplace_back("without -Xmx the heap's size depends on the machine");
    missing.emplace_back("-Xmx with an equal -Xms");
  } else if (size != nullptr && size->is_pasted &&
             find_flag(flags, {"-Xms", "InitialHeapSize", "MinHeapSize"}) == nullptr) {
    causes.emplace_back("without an equal -Xms the heap grows and shrinks");
    missing.push_back("-Xms" + text::format_size(settings.sizing.heap));
  }
  if (!missing.empty()) {
    throw text::Fault{offset, fmt::format("{}: add {}, {}", fmt::join(causes, ", and "),
                                          fmt::join(missing, " and "), or_name_a_policy)};
  }
  if (const text::Flag* flag = small_metaspace(flags)) {
    flag->fail(
        fmt::format("with {} a JVM also collects to make room for its classes: make it {} or more "
                    "for a run without those collections, {}",
                    spelling(*flag), text::format_size(text::ample_metaspace), or_name_a_policy));
  }
  if (const Bytes eden = capacities(settings).eden; eden < least_eden && !settings.heap) {
    throw text::Fault{offset,
                      fmt::format("a JVM does not start with {} of Eden: give -Xmn more, {}",
                                  text::format_size(eden), or_name_a_policy)};
  }
  require_interpreted(flags, java);
}

}  // namespace tenure::java
