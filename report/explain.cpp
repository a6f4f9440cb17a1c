#include "tenure/report/explain.hpp"

#include <fmt/format.h>

#include "tenure/report/collection.hpp"
#include "tenure/report/failure.hpp"
#include "tenure/report/names.hpp"
#include "tenure/scenario/text/characters.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::report {
namespace {

// Tells the trace in its own order, and hands each collection to a teller of its own.
class StepTeller {
 public:
  StepTeller(const Moment& moment, const Detail& detail) : moment_(moment), detail_(detail) {}

  Lines tell() {
    const std::vector<Trace::Entry>& entries = moment_.trace.entries;
    for (std::size_t next = 0; next < entries.size();) {
      if (const auto* decision = std::get_if<Decision>(&entries[next])) {
        hear(*decision);
        ++next;
      } else if (const auto& event = std::get<Event>(entries[next]); starts_collection(event)) {
        next += tell_collection(moment_, detail_, std::span(entries).subspan(next), collections_++,
                                lines_);
      } else {
        hear(event);
        ++next;
      }
    }
    return std::move(lines_);
  }

 private:
  void add(Tone tone, std::string label, std::string text) {
    lines_.push_back({tone, 1, std::move(label), std::move(text)});
  }

  // Once the step has collected, the headers in the spaces are no longer those of the past.
  [[nodiscard]] Bytes headers_in(Space space) const {
    return collections_ == 0 ? moment_.past.headers[space] : 0;
  }

  void hear(const Decision& decision) {
    const Bytes header = header_of(moment_.graph, decision.about);
    const auto room_in = [&](Space space) {
      if (decision) {
        room_ = compared(decision);
      } else {
        add(Tone::plain, "no room", compared(decision, header + headers_in(space)));
      }
    };
    switch (decision.question) {
      case Question::fits_tlab:
        room_ = compared(decision);
        if (!decision) add(Tone::plain, "TLAB", "no room: " + room_);
        return;
      case Question::tlab_is_kept:
        return add(Tone::plain, "",
                   (decision ? "but kept, and the object goes outside: " : "and given up: ") +
                       compared(decision));
      case Question::new_tlab_fits:
        room_ = "a new TLAB is made to fit the object";
        if (!decision) add(Tone::plain, "new TLAB", "no room: " + compared(decision));
        return;
      case Question::pretenured:
        if (decision) return add(Tone::old, "pretenure", compared(decision, header));
        return add(Tone::plain, "pretenure", "no: " + compared(decision));
      case Question::larger_than_eden:
        if (decision) add(Tone::old, "too large", compared(decision, header));
        return;
      case Question::half_of_eden:
        if (decision)
          return add(Tone::old, "large", "so old is tried first: " + compared(decision, header));
        return add(Tone::plain, "small", "so Eden is worth a collection: " + compared(decision));
      case Question::fits_eden:
        if (decision || lines_.empty() || lines_.back().label != "too large") room_in(Space::eden);
        return;
      case Question::fits_from:
        return room_in(Space::from);
      case Question::fits_old:
        return room_in(Space::old);
      case Question::old_holds_young: {
        const Bytes headers =
            headers_in(Space::eden) + headers_in(Space::from) + headers_in(Space::old);
        return add(Tone::plain, "guarantee",
                   decision ? "holds: " + compared(decision)
                            : "not certain: " + compared(decision, headers));
      }
      case Question::old_holds_average:
        return add(Tone::plain, "",
                   (decision ? "but worth the risk: " : "and refused: ") + compared(decision));
      case Question::old_nearly_full:
      case Question::old_below_average:
        if (decision) add(Tone::plain, "nearly full", compared(decision));
        return;
      case Question::regions_grow:
      case Question::humongous:
      case Question::starts_marking:
      case Question::below_threshold:
      case Question::fits_to_space:
      case Question::promotion_fits:
      case Question::fits_buffer:
      case Question::worth_a_buffer:
      case Question::buffer_fits:
      case Question::region_fits:
      case Question::age_passes_target:
      case Question::dead_run_stays:
      case Question::slide_fits:
        return;
    }
  }

  void hear(const Event& event) {
    if (event.outcome == Outcome::risk_forbidden) {
      add(Tone::plain, "", "and refused: HandlePromotionFailure is off");
    } else if (event.outcome == Outcome::to_space_not_empty) {
      add(Tone::plain, "guarantee", "refused: to-space still holds " + exact(event.amount));
    } else if (event.outcome == Outcome::pretenuring_ignored) {
      add(Tone::plain, "pretenure",
          moment_.config.collector == Collector::parallel
              ? "no: Parallel ignores PretenureSizeThreshold"
              : "no: PretenureSizeThreshold applies only outside a TLAB");
    } else if (event.outcome == Outcome::death_march) {
      add(Tone::old, "death march",
          "but old is tried first, since the last collection left Eden too full");
    } else if (event.outcome == Outcome::out_of_memory) {
      add(Tone::alarm, "failed", "out of memory: no space that it may use has room");
    } else if (event.object == moment_.fresh && moment_.placed) {
      if (detail_.only != null_object && detail_.only != moment_.fresh) return;
      const bool is_tight = moment_.heap.tight && moment_.placed != Space::eden;
      add(tone_of(*moment_.placed), "allocated",
          fmt::format("in {}{}: {}", title_of(*moment_.placed),
                      is_tight ? " (the heap is tight)" : "", room_));
    }
  }

  const Moment& moment_;
  const Detail& detail_;
  Lines lines_;
  std::size_t collections_ = 0;
  std::string room_;  // the comparison that let the new object in
};

bool reads_weakly(Op op) {
  return op == Op::get_weak_root || op == Op::load_weak || op == Op::load_weak_key;
}

void tell_notices(const Moment& moment, const Detail& detail, Lines& lines) {
  const Graph& graph = moment.graph;
  if (const Op op = moment.statement.op; reads_weakly(op) && detail.only == null_object) {
    lines.push_back({Tone::plain, 1, "read",
                     text::harmless(graph.describe(graph.value(moment.statement.target)), 200)});
  }
  const std::vector<Notice>& notices = graph.ties().notices;
  if (notices.empty()) return;
  const Names names(moment, Names::When::during_step);
  std::size_t count = 0;
  for (const Notice& notice : notices) {
    const bool cleared = notice.what == Notice::What::cleared;
    const ObjectId about = cleared ? notice.target : notice.id;
    if ((detail.only != null_object && detail.only != about) || count++ >= detail.most_objects)
      continue;
    const std::string place = notice.id == null_object
                                  ? name_of_variable(graph, Variable{notice.index})
                                  : fmt::format("{}[{}]", names[notice.id], notice.index);
    lines.push_back(
        {Tone::plain, 1, cleared ? "cleared" : "finalized",
         cleared ? fmt::format("weak {}, which led to {}", place, names[about]) : names[about]});
  }
  if (count > detail.most_objects)
    lines.push_back(
        {Tone::plain, 1, "", fmt::format("and {} more", grouped(count - detail.most_objects))});
}

// Of a step that bears on what the collector does from here on. Empty for any other.
std::string_view runtime_news(Op op) {
  if (op == Op::set_knob) return "the knob keeps this value until it is set again";
  if (op == Op::refuse) return "requests for memory are counted from here on";
  if (op == Op::gc_after) return "the runtime's allocations are counted from here on";
  if (op == Op::switch_thread) return "the steps from here on run there";
  const bool may_collect = op == Op::gc_step || op == Op::press || op == Op::act;
  return may_collect ? "the subject counted no collection" : "";
}

Lines tell_as_observed(const Moment& moment, const Detail& detail) {
  Lines lines;
  if (moment.seen == nullptr) return lines;
  if (moment.collected) tell_observed_collection(moment, detail, lines);
  tell_notices(moment, detail, lines);
  if (moment.seen->out_of_memory) {
    lines.push_back(
        {Tone::alarm, 1, "failed",
         moment.fresh == null_object ? "out of memory, so nothing changed" : "out of memory"});
  } else if (moment.placed && (detail.only == null_object || detail.only == moment.fresh)) {
    lines.push_back({tone_of(*moment.placed), 1, "allocated",
                     moment.insight() == Insight::objects
                         ? "in the heap"
                         : fmt::format("in {}: size {}", title_of(*moment.placed),
                                       exact(moment.graph[moment.fresh].size))});
  }
  if (const std::string_view news = runtime_news(moment.statement.op);
      lines.empty() && !news.empty())
    lines.push_back({Tone::plain, 1, "note", std::string(news)});
  if (!lines.empty() && moment.seen->phase != no_word)
    lines.push_back({Tone::plain, 1, "in a cycle", name_of(moment.seen->phase)});
  return lines;
}

}  // namespace

Line heading(const Moment& moment) {
  const Statement& statement = moment.statement;
  return {Tone::step, 0,
          fmt::format("Step {}{}: {}", grouped(moment.step),
                      statement.line != 0 ? fmt::format(", line {}", statement.line) : "",
                      text::harmless(format_statement(moment.playback.scenario, statement), 200))};
}

bool is_eventful(const Moment& moment) {
  const Space usual = moment.insight() == Insight::objects ? Space::old : Space::eden;
  return moment.collected || moment.disputed || moment.fails() ||
         moment.trace.has(Outcome::pretenuring_ignored) || !moment.graph.ties().notices.empty() ||
         !runtime_news(moment.statement.op).empty() || reads_weakly(moment.statement.op) ||
         (moment.seen != nullptr && moment.seen->out_of_memory) ||
         (moment.fresh != null_object && moment.placed != usual);
}

Lines explain(const Moment& moment, const Detail& detail) {
  if (moment.insight() != Insight::reasons) {
    Lines lines = tell_as_observed(moment, detail);
    if (moment.fails()) tell_failure(moment, detail, lines);
    return lines;
  }
  Lines lines = StepTeller(moment, detail).tell();
  tell_notices(moment, detail, lines);
  if (!runtime_news(moment.statement.op).empty()) {
    lines.push_back(
        {Tone::plain, 1, "", "no policy knows of this, so the model's heap stays as it is"});
  }
  if (moment.disputed) {
    lines.insert(lines.begin(),
                 {Tone::alarm, 1, moment.seen != nullptr ? "differs" : "unfinished",
                  lines.empty() ? "the model expected no allocation and no collection"
                                : "what follows is what the model expected of this step"});
  } else if (moment.fails() && lines.empty()) {
    tell_failure(moment, detail, lines);
  }
  return lines;
}

}  // namespace tenure::report
