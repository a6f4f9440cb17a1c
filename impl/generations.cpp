#include "tenure/impl/generations.hpp"

namespace tenure::impl {
namespace {

// Where everything lies, in words from the base.
class Layout {
  Position next_ = card_words;  // the first card stays unused, so that no object is null

  Position take(std::size_t bytes, std::size_t alignment_words = 1) {
    const Position start = (next_ + alignment_words - 1) / alignment_words * alignment_words;
    next_ = start + words_for(bytes);
    return start;
  }
  Space take_space(std::size_t bytes) {
    const Position bottom = take(bytes, card_words);
    return {bottom, bottom, bottom, next_};
  }

 public:
  explicit Layout(const Config& config)
      : old(take_space(config.old_bytes)),
        eden(take_space(config.eden_bytes)),
        from(take_space(config.survivor_bytes)),
        to(take_space(config.survivor_bytes)) {}

  const Space old, eden, from, to;
  const std::size_t old_cards = old.end / card_words + 1;
  const std::size_t all_cards = cards_below(to.end);

  const Position live = take(all_cards * sizeof(std::uint64_t), card_words);
  const Position card_notes = take(all_cards * sizeof(std::uint32_t));
  const Position work = take(all_cards * sizeof(Ref));
  const Position first_objects = take(old_cards * sizeof(Ref));
  const Position cards = take(old_cards * sizeof(Card));
  const Position end = next_;
};

}  // namespace

std::size_t Generations::memory_bytes(const Config& config) {
  return Layout(config).end * word_bytes;
}

Generations::Generations(const Config& config, std::byte* memory) : base(memory) {
  const Layout layout(config);
  eden = layout.eden;
  from = layout.from;
  to = layout.to;
  old = layout.old;
  old.floor = old.top = old.bottom + config.resident_bytes / word_bytes;

  cards = CardTable(base, reinterpret_cast<Card*>(address(layout.cards)),
                    reinterpret_cast<Ref*>(address(layout.first_objects)));
  cards.fill_below(old.end, Card::clean);
  cards.note_floor(old.floor);
  live = LiveMap(reinterpret_cast<std::uint64_t*>(address(layout.live)));
  card_notes = reinterpret_cast<std::uint32_t*>(address(layout.card_notes));
  work_room = slots_between(layout.work, layout.first_objects);
  poison(base, layout.live * word_bytes);
}

Generations::~Generations() {
  const Position end = from.end > to.end ? from.end : to.end;
  unpoison(base, cards_below(end) * card_bytes);
}

}  // namespace tenure::impl
