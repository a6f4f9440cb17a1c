#include "tenure/report/page/page.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <utility>

#include "tenure/properties/search/counterexample.hpp"
#include "tenure/report/failure.hpp"
#include "tenure/report/page/boxes.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure::report {
namespace {

using Json = nlohmann::json;

constexpr std::string_view page_template =
#include "page.inc"
    ;

// A long run keeps this many steps from its start, as many up to its violation or its end, and as
// many collections from in between.
constexpr std::uint64_t steps_in_a_part = 80;
constexpr std::uint64_t most_columns = 400;  // of the timeline
// Beyond these, a line of the scenario is kept only if it is near that of a step that is.
constexpr std::uint32_t lines_kept_in_any_case = 300;
constexpr std::uint32_t lines_around_a_step = 2;
constexpr std::size_t most_characters = 300;

std::string shown(std::string_view words) { return text::harmless(words, most_characters); }

Json to_json(const Lines& lines) {
  Json list = Json::array();
  for (const Line& line : lines) {
    list.push_back({static_cast<int>(line.tone), line.depth, line.label, line.text});
  }
  return list;
}

Json side_of(const Moment& moment, const Heap& heap, const Names& names,
             const By<ObjectId, Difference>& differing) {
  Json boxes = Json::array();
  for (const Box& box : boxes_of(moment, heap, names, differing)) {
    Json& entry = boxes.emplace_back();
    entry["space"] = static_cast<int>(box.space);
    entry["size"] = box.size;
    if (!box.refs.empty()) entry["refs"] = box.refs;
    if (!box.weak.empty()) entry["weak"] = box.weak;
    if (box.id == null_object) {
      entry["count"] = box.count;
      continue;
    }
    const Object& object = moment.graph[box.id];
    entry["number"] = object.number;
    entry["name"] = names[box.id];
    entry["shape"] = title_of(object.shape);
    entry["age"] = box.age;
    if (auto traits = traits_of(moment, box.id); !traits.empty())
      entry["traits"] = std::move(traits);
    std::string marks;
    if (!names.is_reachable(box.id)) marks += " dead";
    if (box.id == moment.fresh) marks += " new";
    if (differing[box.id] != Difference::none) marks += " differs";
    if (differing[box.id] == Difference::first) marks += " first";
    if (!marks.empty()) entry["marks"] = marks.substr(1);
  }
  return {{"used", heap.used.values},
          {"threshold", heap.threshold},
          {"full", heap.full_collections},
          {"boxes", std::move(boxes)}};
}

class Recorder {
 public:
  explicit Recorder(const Playback& playback)
      : playback_(playback),
        last_step_(playback.last_step()),
        focus_(playback.violation ? playback.violation->step : last_step_),
        before_focus_(playback.scenario.settings) {}

  void watch(const Moment& moment) {
    add_to_timeline(moment);
    if (keeps(moment)) add_frame(moment);
    if (playback_.violation && moment.step + 1 == focus_) before_focus_ = moment.heap;
  }

  Json finish(const Source& source) {
    const Settings& settings = playback_.scenario.settings;
    const Capacities sizes = capacities(settings);
    Json columns = Json::array();
    for (const Column& column : columns_) {
      columns.push_back({column.step, column.least.values, column.most.values, column.collection});
    }
    Json violation = violation_with_line();
    return {{"title", shown(source.name)},
            {"subject", shown(playback_.subject)},
            {"intro", to_json(introduce(playback_))},
            {"hasReasons", playback_.insight == Insight::reasons},
            {"hasSpaces", playback_.insight != Insight::objects},
            {"capacities", {sizes.eden, sizes.survivor, sizes.survivor, sizes.old}},
            {"resident", settings.resident},
            {"threshold", Config(settings).first_threshold()},
            {"steps", steps_},
            {"columns", std::move(columns)},
            {"frames", std::move(frames_)},
            {"violation", std::move(violation)},
            {"source", excerpt(source)}};
  }

 private:
  struct Column {
    std::uint64_t step;  // its last
    BySpace<Bytes> least;
    BySpace<Bytes> most;
    int collection = 0;  // 1 if it has one, 2 if it has a full one
  };

  [[nodiscard]] std::uint64_t part_of(std::uint64_t step, std::uint64_t parts) const {
    return (step - 1) * std::min(parts, last_step_) / last_step_;
  }

  void add_to_timeline(const Moment& moment) {
    const BySpace<Bytes>& used = moment.heap.used;
    if (part_of(moment.step, most_columns) == columns_.size()) columns_.push_back({0, used, used});
    Column& column = columns_.back();
    column.step = steps_ = moment.step;
    for (const Space space : all_spaces) {
      column.least[space] = std::min(column.least[space], used[space]);
      column.most[space] = std::max(column.most[space], used[space]);
    }
    if (!moment.collected) return;
    const std::uint64_t fulls = moment.heap.full_collections;
    column.collection = std::max(column.collection, std::exchange(fulls_, fulls) != fulls ? 2 : 1);
  }

  bool keeps(const Moment& moment) {
    const std::uint64_t step = moment.step;
    if (last_step_ <= 4 * steps_in_a_part || step <= steps_in_a_part) return true;
    if (moment.is_last(last_step_)) return true;
    if (step <= focus_ && focus_ - step < steps_in_a_part) return true;
    const std::uint64_t part = part_of(step, steps_in_a_part);
    return moment.collected && std::exchange(sampled_part_, part) != part;
  }

  void add_frame(const Moment& moment) {
    const Names names(moment, Names::When::after_step);
    By<ObjectId, Difference> differing(moment.graph.slots());
    Json frame{{"step", moment.step},
               {"line", moment.statement.line},
               {"heading", heading(moment).label},
               {"eventful", is_eventful(moment)},
               {"disputed", moment.disputed},
               {"story", to_json(explain(moment, {}))}};
    keep_line(moment.statement.line);
    if (moment.fails()) {
      const bool has_two_sides = moment.seen != nullptr && playback_.insight == Insight::reasons;
      if (has_two_sides) {
        adopt(before_focus_, moment.graph, *moment.seen, moment.fresh);
        differing = differences(moment.graph, moment.heap, before_focus_);
      }
      mark_involved(moment, differing);
      if (has_two_sides) frame["subject"] = side_of(moment, before_focus_, names, differing);
    }
    frame["heap"] = side_of(moment, moment.heap, names, differing);
    frames_.push_back(std::move(frame));
  }

  // The checker's first difference may lie between two collections of the step.
  static void mark_involved(const Moment& moment, By<ObjectId, Difference>& differing) {
    const std::vector<ObjectId> named = named_in_failure(moment);
    if (named.empty()) return;
    std::ranges::replace(differing, Difference::first, Difference::later);
    for (const ObjectId id : named) differing[id] = Difference::later;
    differing[named[0]] = Difference::first;
  }

  void keep_line(std::uint32_t line) {
    for (std::uint32_t near = line - std::min(line, lines_around_a_step);
         near <= line + lines_around_a_step; ++near) {
      lines_.insert(near);
    }
  }

  Json violation_with_line() {
    constexpr std::size_t most_rows = 40;
    if (!playback_.violation) return nullptr;
    const Violation& violation = *playback_.violation;
    const std::vector<Statement>& statements = playback_.scenario.statements;
    const std::size_t index = violation.statement.value_or(statements.size());
    const std::uint32_t line = index < statements.size() ? statements[index].line : 0;
    keep_line(line);
    std::vector<std::string> rows;
    std::istringstream account(describe(violation, playback_.scenario));
    for (std::string row; rows.size() < most_rows && getline(account, row);) {
      rows.push_back(shown(row));
    }
    return {{"step", violation.step}, {"line", line}, {"rows", rows}};
  }

  [[nodiscard]] Json excerpt(const Source& source) const {
    Json kept = Json::array();
    std::istringstream lines(text::make_plain(source.text));
    std::uint32_t number = 0;
    for (std::string line; getline(lines, line);) {
      if (++number > lines_kept_in_any_case && !lines_.contains(number)) continue;
      kept.push_back({number, shown(line)});
    }
    return {{"lines", std::move(kept)}, {"count", number}};
  }

  const Playback& playback_;
  const std::uint64_t last_step_;
  const std::uint64_t focus_;
  Heap before_focus_;
  std::vector<Column> columns_;
  Json frames_ = Json::array();
  std::set<std::uint32_t> lines_;
  std::uint64_t steps_ = 0;
  std::uint64_t fulls_ = 0;
  std::optional<std::uint64_t> sampled_part_;
};

}  // namespace

std::string page_of(const Playback& playback, const Source& source) {
  Recorder recorder(playback);
  play(playback, [&](const Moment& moment) { recorder.watch(moment); });
  // With no '<' in it, nothing in the data can end its element or open a comment.
  std::string data;
  for (const char c : recorder.finish(source).dump(-1, ' ', true, Json::error_handler_t::replace)) {
    c == '<' ? data += "\\u003c" : data += c;
  }
  constexpr std::string_view slot = "{{data}}";
  return std::string(page_template).replace(page_template.find(slot), slot.size(), data);
}

}  // namespace tenure::report
