#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "tenure/report/explain.hpp"
#include "tenure/report/g1/foresight.hpp"
#include "tenure/report/g1/story.hpp"
#include "tenure/report/mark_word.hpp"
#include "tenure/report/names.hpp"
#include "tenure/report/story.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure::report {
namespace {

// After this many, a step is told only if the object changes space or is freed in it.
constexpr std::uint64_t moves_told_in_any_case = 40;
constexpr std::size_t most_listed = 8;

struct Choice {
  ObjectNumber number = no_number;
  std::vector<std::uint64_t> first_held;
  std::uint64_t held = 0;
};

void watch_steps(const Playback& playback, const auto& watch) {
  playback.is_forecast() ? Foresight(playback.scenario, playback.java).run(watch)
                         : play(playback, watch);
}

Choice choose_by_number(const Playback& playback, std::uint64_t number) {
  std::uint64_t made = 0;
  watch_steps(playback, [&](const auto& moment) { made += moment.fresh != null_object ? 1 : 0; });
  if (number >= 1 && number <= made) return {ObjectNumber{number}};
  throw InputError(fmt::format("--why: there is no object #{}: this run makes {}, counted from 1",
                               number, counted(made, "object")));
}

Choice choose(const Playback& playback, const std::string& name) {
  const std::string_view digits = std::string_view(name).substr(name.starts_with('#') ? 1 : 0);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error == std::errc() && end == digits.end()) return choose_by_number(playback, number);

  const auto& variables = playback.scenario.variables;
  const auto variable =
      static_cast<Variable>(std::ranges::find(variables, name) - variables.begin());
  if (variable == variables.limit()) {
    std::vector<std::string> some;
    for (std::size_t i = 0; i < std::min(variables.size(), most_listed); ++i) {
      some.push_back(text::harmless(variables.at(i)));
    }
    if (variables.size() > most_listed) some.emplace_back("...");
    if (variables.empty()) some.emplace_back("none");
    throw InputError(fmt::format("--why: the scenario has no variable '{}'; it has {}",
                                 text::harmless(name), fmt::join(some, ", ")));
  }
  Choice choice;
  watch_steps(playback, [&](const auto& moment) {
    const ObjectNumber held = moment.graph[moment.value(variable)].number;
    if (held == no_number || held == choice.number) return;
    choice.number = held;
    if (choice.held++ < most_listed) choice.first_held.push_back(raw(held));
  });
  if (choice.number != no_number) return choice;
  throw InputError(fmt::format("--why: {} never holds an object", text::harmless(name)));
}

class Life {
 public:
  Life(const Playback& playback, ObjectNumber number, bool all, const Listener& listen)
      : playback_(playback), number_(number), all_(all), listen_(listen) {}

  void watch(const Moment& moment) {
    if (moment.graph[moment.fresh].number == number_) id_ = moment.fresh;
    if (id_ == null_object) return;
    const std::optional<Space> space_before = space_;
    if (moment.collected || moment.fresh == id_) locate(moment);
    const Object& object = moment.graph[id_];
    const MarkWord mark{age_, object.hashed, object.locks > 0};
    const bool moved = space_ != space_before;
    const bool is_news =
        moved || mark != mark_ || moment.fresh == id_ || in_trace(moment) || moment.fails();
    if (is_news || is_touched(moment)) {
      if (all_ || moved || moment.fails() || told_ < moves_told_in_any_case) {
        tell(moment, mark, is_news);
      } else {
        ++untold_;
      }
    }
    mark_ = mark;
    if (!space_) {
      id_ = null_object;
    } else if (moment.is_last(last_step_)) {
      tell_end(moment);
    }
  }

 private:
  void locate(const Moment& moment) {
    space_.reset();
    for (const Space space : all_spaces) {
      const auto cell = std::ranges::find(moment.heap.cells[space], id_, &Cell::id);
      if (cell == moment.heap.cells[space].end()) continue;
      space_ = space;
      age_ = cell->age;
    }
  }

  [[nodiscard]] bool in_trace(const Moment& moment) const {
    return moment.collected && std::ranges::any_of(moment.trace.entries, [&](const auto& entry) {
             const auto* event = std::get_if<Event>(&entry);
             return event != nullptr && event->object == id_;
           });
  }

  // Whether a variable takes it or lets go of it, or it is stored in another object.
  [[nodiscard]] bool is_touched(const Moment& moment) const {
    const Statement& statement = moment.statement;
    if (statement.op == Op::store) return moment.value(statement.source) == id_;
    return statement.target != no_variable &&
           (moment.past.roots[statement.target] == id_) != (moment.value(statement.target) == id_);
  }

  void mention_untold() {
    if (untold_ == 0) return;
    listen_({{Tone::step, 0,
              fmt::format("... {} (--all shows them)",
                          counted(std::exchange(untold_, 0), "more step"))}});
  }

  void tell(const Moment& moment, const MarkWord& mark, bool is_news) {
    mention_untold();
    ++told_;
    Lines lines{heading(moment)};
    const bool is_born = moment.fresh == id_;
    if (is_born) lines.push_back({Tone::plain, 1, "object", anatomy(moment.graph)});
    if (is_news) std::ranges::move(explain(moment, {.only = id_}), back_inserter(lines));
    const Names names(moment, Names::When::after_step);
    if (!space_ && !is_born) {
      lines.push_back({Tone::alarm, 1, playback_.insight == Insight::objects ? "dead" : "freed",
                       "nothing kept it alive"});
    } else if (space_ && !is_born && is_touched(moment)) {
      lines.push_back({Tone::plain, 1, "now", reach(names)});
    }
    if (space_ && (is_born || mark != mark_)) draw(mark, is_born, lines);
    listen_(lines);
  }

  void tell_end(const Moment& moment) {
    mention_untold();
    const Space space = space_.value_or(Space::old);
    const std::string place = playback_.insight == Insight::objects
                                  ? "the heap"
                                  : fmt::format("{}, at age {}", title_of(space), age_);
    const Names names(moment, Names::When::after_step);
    Lines lines{
        {Tone::step, 0,
         fmt::format("After {}: #{} is in {}", counted(moment.step, "step"), raw(number_), place)},
        {Tone::plain, 1, "now", reach(names)}};
    draw(mark_, true, lines);
    listen_(lines);
  }

  [[nodiscard]] std::string reach(const Names& names) const {
    if (names.is_reachable(id_)) return "reachable as " + names[id_];
    const bool awaits_full = space_ == Space::old && playback_.insight == Insight::reasons;
    return fmt::format("unreachable, and waiting for a {}collection", awaits_full ? "full " : "");
  }

  [[nodiscard]] std::string anatomy(const Graph& graph) const {
    const Object& object = graph[id_];
    if (playback_.insight == Insight::objects)
      return fmt::format("#{}, {}", raw(number_), title_of(object.shape));
    const Bytes header = header_of(graph, id_);
    const Bytes data = object.shape.refs * graph.layout().reference + object.shape.bytes;
    const Bytes padding = object.size - header - data;
    return fmt::format("#{}, {}: {} header + {} data{} = {}", raw(number_), title_of(object.shape),
                       header, grouped(data),
                       padding != 0 ? fmt::format(" + {} padding", padding) : "",
                       grouped(object.size));
  }

  void draw(const MarkWord& mark, bool with_legend, Lines& lines) const {
    if (playback_.insight != Insight::reasons) return;
    draw_mark_word(playback_.scenario.settings.policy, mark, with_legend, lines);
  }

  const Playback& playback_;
  const ObjectNumber number_;
  const bool all_;
  const Listener& listen_;
  const std::uint64_t last_step_ = playback_.last_step();
  ObjectId id_ = null_object;  // while it is in the heap
  std::optional<Space> space_;
  std::uint32_t age_ = 0;
  MarkWord mark_;
  std::uint64_t told_ = 0;
  std::uint64_t untold_ = 0;
};

}  // namespace

std::optional<Violation> tell_life(const Playback& playback, const std::string& name, bool all,
                                   const Listener& listen) {
  const Choice choice = choose(playback, name);
  Lines lines = introduce(playback);
  std::string chosen = fmt::format("object #{}", raw(choice.number));
  if (choice.held > 1) {
    chosen += fmt::format(", the last that {} held; --why N follows another of #{}{}",
                          text::harmless(name), fmt::join(choice.first_held, ", #"),
                          choice.held > most_listed ? ", ..." : "");
  }
  lines.push_back({Tone::plain, 0, "following", std::move(chosen)});
  listen(lines);
  if (playback.is_forecast()) return tell_g1_story(playback, choice.number, all, listen);
  Life life(playback, choice.number, all, listen);
  return play(playback, [&](const Moment& moment) { life.watch(moment); });
}

}  // namespace tenure::report
