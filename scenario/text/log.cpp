#include "tenure/scenario/text/log.hpp"

#include <fmt/format.h>

#include <iterator>
#include <new>

#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/limits.hpp"
#include "tenure/scenario/text/input.hpp"
#include "tenure/scenario/text/log_line.hpp"
#include "tenure/scenario/text/numbers.hpp"

namespace tenure {

struct LogReader::State {
  std::string name;
  std::unique_ptr<std::istream> stream;
  HeapDescription heap;
  std::string piece;
  std::string_view unread;  // of `piece`
  std::string line;
  std::size_t line_number = 0;

  [[noreturn]] void fail(std::size_t offset, std::string_view cause) const {
    throw InputError(text::point_at(name, line_number, line, offset, cause));
  }

  // Returns false at the end of the stream.
  bool read_line() {
    line.clear();
    ++line_number;
    while (true) {
      if (unread.empty()) unread = piece = text::read_piece(*stream, name);
      if (unread.empty()) return !line.empty();
      if (line_number == 1 && line.empty()) text::require_text(name, unread);
      const std::string_view part = unread.substr(0, unread.find('\n'));
      if (line.size() + part.size() > max_source_bytes) {
        fail(0, "a line of a log takes at most " + text::format_size(max_source_bytes));
      }
      line += part;
      const bool ends = part.size() < unread.size();
      unread.remove_prefix(part.size() + (ends ? 1 : 0));
      if (ends) return true;
    }
  }

  // The next line that is not blank, if there is one.
  template <class Parsed>
  std::optional<Parsed> parse_next(Parsed (*parse)(std::string_view)) {
    try {
      while (read_line()) {
        if (line.starts_with("\uFEFF")) line.erase(0, 3);
        if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
        // The JSON parser would stop at it, and never see the rest of the line.
        if (const auto zero = line.find('\0'); zero < line.size())
          fail(zero, "this is a zero byte");
        return parse(line);
      }
      return std::nullopt;
    } catch (const text::Fault& fault) {
      fail(fault.offset, fault.cause);
    } catch (const std::bad_alloc&) {
      fail(0, "there is not enough memory to read this line");
    }
  }
};

LogReader::LogReader(const std::string& path)
    : LogReader(text::input_name(path), text::open_input(path)) {}

LogReader::LogReader(std::string name, std::unique_ptr<std::istream> stream)
    : state_(std::make_unique<State>()) {
  state_->name = std::move(name);
  state_->stream = std::move(stream);
  const auto heap = state_->parse_next(text::parse_heap_line);
  if (!heap) state_->fail(0, "the log is empty: its first line must give the heap");
  state_->heap = *heap;
}

LogReader::~LogReader() = default;

const HeapDescription& LogReader::heap() const { return state_->heap; }

std::optional<LogReader::Line> LogReader::next() {
  return state_->parse_next(text::parse_step_line);
}

std::string format_log_line(const HeapDescription& heap) {
  return fmt::format(
      R"({{"eden_capacity":{},"survivor_capacity":{},"old_capacity":{},"resident":{}}})",
      heap.capacities.eden, heap.capacities.survivor, heap.capacities.old, heap.resident);
}

std::string format_log_line(std::uint64_t step, const Observation& observation) {
  const auto& used = observation.used;
  std::string line =
      fmt::format(R"({{"step":{},"eden":{},"from":{},"to":{},"old":{},"threshold":{},"full":{})",
                  step, used[Space::eden], used[Space::from], used[Space::to], used[Space::old],
                  observation.threshold, observation.full_collections);
  if (observation.placed) line += fmt::format(R"(,"placed":"{}")", name_of(*observation.placed));
  if (observation.out_of_memory) line += R"(,"oom":true)";
  if (observation.collected) {
    line += R"(,"objects":[)";
    for (const Placement& object : observation.objects) {
      if (line.back() != '[') line += ',';
      fmt::format_to(std::back_inserter(line), R"([{},"{}",{}])", raw(object.number),
                     name_of(object.space), object.age);
    }
    line += ']';
  }
  if (!observation.notices.empty()) {
    line += R"(,"gc_notices":[)";
    for (const Notice& notice : observation.notices) {
      if (line.back() != '[') line += ',';
      fmt::format_to(std::back_inserter(line), R"([{},"{}",{}])", raw(notice.number),
                     notice_names.at(static_cast<std::size_t>(notice.what)), notice.index);
    }
    line += ']';
  }
  if (observation.phase != no_word)
    line += fmt::format(R"(,"gc_phase":"{}")", name_of(observation.phase));
  line += '}';
  return line;
}

}  // namespace tenure
