#include "tenure/scenario/text/log_line.hpp"

#include <fmt/format.h>

#include <bitset>
#include <limits>
#include <nlohmann/json.hpp>

#include "tenure/scenario/limits.hpp"
#include "tenure/scenario/text/scanner.hpp"

namespace tenure::text {
namespace {

using Keys = std::span<const std::string_view>;

constexpr auto heap_keys = std::to_array<std::string_view>(
    {"eden_capacity", "survivor_capacity", "old_capacity", "resident"});
// The keys before `placed` are numbers, and every line has them.
constexpr auto step_keys =
    std::to_array<std::string_view>({"step", "eden", "from", "to", "old", "threshold", "full",
                                     "placed", "oom", "objects", "gc_notices", "gc_phase"});
constexpr std::size_t threshold_key = 5, placed_key = 7, oom_key = 8, objects_key = 9,
                      notices_key = 10, phase_key = 11;
constexpr std::size_t unknown_key = step_keys.size();
constexpr std::uint64_t max_small = std::numeric_limits<std::uint32_t>::max();

// Takes the parser's events, so that no tree is built: a line may list millions of objects.
class LineEvents final : public nlohmann::json::json_sax_t {
 public:
  LineEvents(std::string_view line, Keys keys) : line_(line), keys_(keys) {
    nlohmann::json::sax_parse(line, this);
    for (std::size_t key = 0; key < std::min(keys.size(), placed_key); ++key) {
      if (seen_[key]) continue;
      throw Fault{0, fmt::format("the key \"{}\" is missing{}", keys[key],
                                 keys.size() == heap_keys.size()
                                     ? ": the first line of a log gives the heap"
                                     : "")};
    }
    if (observation.placed && observation.out_of_memory) {
      throw Fault{0, R"(a step has "placed" or "oom":true, not both)"};
    }
  }

  std::array<std::uint64_t, placed_key> numbers{};
  Observation observation;  // what is no plain number

  bool null() override { return unwanted(); }
  bool number_integer(number_integer_t /*negative*/) override { return unwanted(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return unwanted();
  }
  bool binary(binary_t& /*value*/) override { return unwanted(); }

  bool boolean(bool value) override {
    if (key_ != oom_key) return unwanted();
    observation.out_of_memory = value;
    return true;
  }

  bool number_unsigned(number_unsigned_t value) override {
    if (key_ < placed_key && (key_ != threshold_key || value <= max_small)) {
      numbers[key_] = value;
    } else if (is_at_field(0)) {
      (lists_notices() ? observation.notices.back().number : observation.objects.back().number) =
          ObjectNumber{value};
    } else if (is_at_field(2) && value <= max_small) {
      (lists_notices() ? observation.notices.back().index : observation.objects.back().age) =
          static_cast<std::uint32_t>(value);
    } else {
      return unwanted();
    }
    ++field_;
    return true;
  }

  bool string(string_t& value) override {
    if (key_ == phase_key) {
      observation.phase = word_for(harmless(value));
      return true;
    }
    const auto* const space =
        std::ranges::find(all_spaces, value, [](Space each) { return name_of(each); });
    const auto* const what = std::ranges::find(notice_names, value);
    const bool known = lists_notices() ? what != notice_names.end() : space != all_spaces.end();
    if (!known || (key_ != placed_key && !is_at_field(1))) return unwanted();
    if (lists_notices()) {
      observation.notices.back().what = static_cast<Notice::What>(what - notice_names.begin());
    } else if (key_ == placed_key) {
      observation.placed = *space;
    } else {
      observation.objects.back().space = *space;
    }
    ++field_;
    return true;
  }

  bool key(string_t& name) override {
    if (depth_ > 1) return true;
    const auto found = std::ranges::find(keys_, name);
    key_ = found == keys_.end() ? unknown_key : found - keys_.begin();
    if (key_ == unknown_key) return true;
    if (seen_[key_]) fail("appears twice");
    seen_[key_] = true;
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    if (depth_ > 0) unwanted();
    return descend();
  }

  bool start_array(std::size_t /*size*/) override {
    field_ = 0;
    if (!is_in_list() || depth_ > 2) {
      unwanted();
    } else if (lists_notices()) {
      if (depth_ == 2) observation.notices.emplace_back();
    } else if (depth_ == 1) {
      observation.collected = true;
    } else {
      observation.objects.emplace_back();
    }
    return descend();
  }

  bool end_object() override { return ascend(); }

  bool end_array() override {
    if (depth_ == 3 && !is_at_field(3)) unwanted();
    return ascend();
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // The library's own message starts with a position, and ends with the input.
    std::string_view cause = error.what();
    if (const auto dash = cause.find(" - "); dash < 200) cause.remove_prefix(dash + 3);
    throw Fault{
        std::max<std::size_t>(position, 1) - 1,
        fmt::format("each line must be one JSON object: {}",
                    cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 200)))};
  }

 private:
  [[nodiscard]] bool lists_notices() const { return key_ == notices_key; }
  [[nodiscard]] bool is_in_list() const { return key_ == objects_key || lists_notices(); }
  [[nodiscard]] bool is_at_field(std::size_t field) const {
    return is_in_list() && depth_ == 3 && field_ == field;
  }

  bool descend() {
    if (++depth_ <= max_bracket_depth) return true;
    throw Fault{0, fmt::format("JSON nests at most {} deep", max_bracket_depth)};
  }

  bool ascend() {
    --depth_;
    return true;
  }

  // A value that the format has no use for here: an error, unless its key is unknown.
  bool unwanted() const {
    if (depth_ == 0) throw Fault{0, "each line must be one JSON object"};
    if (key_ == unknown_key) return true;
    if (key_ == placed_key) fail(R"(must be "eden", "from", "to" or "old")");
    if (key_ == phase_key) fail("must be a name in quotes");
    if (key_ == oom_key) fail("must be true or false");
    if (lists_notices()) fail(R"(must be a list such as [[0,"cleared",2],[5,"finalized",0]])");
    if (key_ == objects_key) {
      const std::size_t entry = observation.objects.size() + (depth_ == 2 ? 1 : 0);
      fail(fmt::format(R"(must be a list of [number, space, age] such as [[1,"old",0]]{})",
                       depth_ > 1 ? fmt::format(", and entry {} is not", entry) : ""));
    }
    fail(fmt::format("must be a whole number from 0 to {}, with no quotes or decimal point",
                     key_ == threshold_key ? max_small : ~std::uint64_t{0}));
  }

  [[noreturn]] void fail(std::string_view cause) const {
    const std::string quoted = fmt::format("\"{}\"", keys_[key_]);
    const std::size_t offset = line_.find(quoted);
    throw Fault{offset < line_.size() ? offset : 0, fmt::format("{} {}", quoted, cause)};
  }

  std::string_view line_;
  Keys keys_;
  std::bitset<unknown_key> seen_;
  std::size_t key_ = unknown_key;
  std::size_t depth_ = 0;
  std::size_t field_ = 0;  // within an entry of a list
};

}  // namespace

HeapDescription parse_heap_line(std::string_view line) {
  const auto numbers = LineEvents(line, heap_keys).numbers;
  return {{.eden = numbers[0], .survivor = numbers[1], .old = numbers[2]}, numbers[3]};
}

LogReader::Line parse_step_line(std::string_view line) {
  LineEvents events(line, step_keys);
  const auto [step, eden, from, to, old, threshold, full] = events.numbers;
  events.observation.used = {{eden, from, to, old}};
  events.observation.threshold = static_cast<std::uint32_t>(threshold);
  events.observation.full_collections = full;
  return {step, std::move(events.observation)};
}

}  // namespace tenure::text
