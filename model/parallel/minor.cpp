#include "tenure/model/parallel/rules.hpp"

namespace tenure::parallel {
namespace {

// A space as one minor collection fills it. What a buffer leaves unused counts as used.
class Destination {
 public:
  Destination(const Run& run, Space space) : run_(run), space_(space) {}

  bool take(const Cell& cell) {
    const auto fits = [&](Question question, Bytes size, Bytes room) {
      return run_.trace.ask({question, size, Relation::at_most, room, cell.id});
    };
    Heap& heap = run_.heap;
    const Bytes buffer = buffer_size[space_];
    if (rest_ &&
        fits(Question::fits_buffer, cell.size, heap.cells[space_][*rest_].size - buffer_reserve)) {
      heap.place_in_buffer(space_, *rest_, cell);
      return true;
    }
    if (closed_) {
      run_.trace.note(Outcome::space_closed, cell.id);
      return false;
    }
    if (fits(Question::worth_a_buffer, cell.size, buffer / 2)) {
      rest_.reset();
      closed_ = !fits(Question::buffer_fits, buffer, run_.free_in(space_));
      if (closed_) return false;
      rest_ = heap.open_buffer(space_, buffer);
      heap.place_in_buffer(space_, *rest_, cell);
      return true;
    }
    const bool is_old = space_ == Space::old;
    if (!fits(is_old ? Question::promotion_fits : Question::fits_to_space, cell.size,
              run_.free_in(space_))) {
      closed_ = is_old;
      return false;
    }
    heap.place(space_, cell);
    return true;
  }

 private:
  const Run& run_;
  Space space_;
  std::optional<std::size_t> rest_;  // of the current buffer
  bool closed_ = false;              // to all but the current buffer
};

}  // namespace

bool collect_minor(const Run& run, bool is_timed) {
  const Config& config = run.config;
  Heap& heap = run.heap;
  retire_tlab(config, heap);
  const Bytes old_before = heap.used[Space::old];
  Destination to_space(run, Space::to);
  Destination old(run, Space::old);
  const auto copy = [&](const Cell& cell) {
    return run.trace.ask(
               {Question::below_threshold, cell.age, Relation::below, heap.threshold, cell.id}) &&
           to_space.take(aged(cell));
  };
  const bool succeeded = evacuate(run, copy, [&](const Cell& cell) { return old.take(cell); });
  const Bytes promoted = heap.used[Space::old] - old_before;

  if (succeeded) {
    heap.swap_survivor_spaces();
    heap.promotions.sample(promoted, config.tuning, heap.direct_to_old.padded);
    run.trace.note(Outcome::threshold_fixed, null_object, heap.threshold);
  } else if (config.jdk <= 11) {
    for (const Space space : {Space::eden, Space::from}) {
      for (Cell& stranded : heap.cells[space]) reset_age(run, stranded);
    }
  }
  if (is_timed && config.tuning.adaptive && !heap.is_resizing()) {
    ++heap.timed_collections;
    if (heap.is_resizing()) run.trace.note(Outcome::resizing_starts);
  }
  run.trace.note(succeeded ? Outcome::minor_succeeded : Outcome::promotion_failed, null_object,
                 promoted);
  end_collection(run, succeeded ? Collection::minor : Collection::failed_minor);
  return succeeded;
}

}  // namespace tenure::parallel
