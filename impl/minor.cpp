#include "tenure/impl/minor.hpp"

#include <cstring>

namespace tenure::impl {
namespace {

// Most objects are small, and two overlapping moves of a fixed size beat a call.
void copy_words(std::byte* to, const std::byte* from, std::size_t words) {
  const std::size_t bytes = words * word_bytes;
  if (bytes <= 32) {
    std::memcpy(to, from, 16);
    std::memcpy(to + bytes - 16, from + bytes - 16, 16);
  } else if (bytes <= 64) {
    std::memcpy(to, from, 32);
    std::memcpy(to + bytes - 32, from + bytes - 32, 32);
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace

// Where a young object is from now on. It is copied the first time that it is reached.
[[gnu::always_inline]] inline Ref MinorCollection::evacuate(Ref object) {
  Object& original = heap_.at(object);
  MarkWord mark = original.mark;
  if (mark.is_forwarded()) return mark.forwardee();
  if (mark.is_stranded()) [[unlikely]] {
    return object;
  }

  const std::size_t words = original.size_words();
  Position place = 0;
  if (mark.age() < threshold_ && heap_.to.fits(words)) {
    place = heap_.bump(heap_.to, words);
    mark = mark.aged();
    ages_.words[mark.age()] += words;
  } else if (heap_.old.fits(words)) {
    place = heap_.bump_old(words);
  } else {
    return strand(object);
  }
  Object& copy = heap_.at(place);
  copy_words(copy.bytes(), original.bytes(), words);
  copy.mark = mark;
  original.mark = MarkWord::forwarding_to(ref_at(place));
  return ref_at(place);
}

[[gnu::always_inline]] inline void MinorCollection::scan_young(Slots slots) {
  for (Ref& slot : slots) {
    if (heap_.is_young(slot)) slot = evacuate(slot);
  }
}

[[gnu::always_inline]] inline void MinorCollection::scan_old(Slots slots) {
  for (Ref& slot : slots) {
    if (!heap_.is_young(slot)) continue;
    slot = evacuate(slot);
    if (heap_.is_young(slot)) heap_.cards.dirty(&slot);
  }
}

void MinorCollection::visit(Slots roots) { scan_young(roots); }

void MinorCollection::scan_dirty_cards(Position old_top) {
  const std::size_t end_card = cards_below(old_top);
  for (std::size_t card = heap_.old.floor / card_words; card < end_card;) {
    const CardTable::Run run = heap_.cards.take_dirty_run(card, end_card);
    if (run.first_card == run.end_card) break;
    const Position end = run.end_card == end_card ? old_top : run.end_card * card_words;
    const Slots dirty = heap_.slots_between(run.first_card * card_words, end);
    for (Position next = heap_.cards.first_object(run.first_card); next < end;) {
      Object& object = heap_.at(next);
      next += object.size_words();
      scan_old(object.slots().within(dirty));
    }
    card = run.end_card;
  }
}

// The copies are their own queue.
void MinorCollection::scan_copies() {
  while (to_scanned_ < heap_.to.top || old_scanned_ < heap_.old.top) {
    while (to_scanned_ < heap_.to.top) {
      Object& copy = heap_.at(to_scanned_);
      to_scanned_ += copy.size_words();
      scan_young(copy.slots());
    }
    while (old_scanned_ < heap_.old.top) {
      Object& promoted = heap_.at(old_scanned_);
      old_scanned_ += promoted.size_words();
      scan_old(promoted.slots());
    }
  }
}

bool MinorCollection::run(Host& host) {
  const Position old_top = heap_.old.top;
  host.visit_roots(*this);
  scan_dirty_cards(old_top);
  scan_copies();
  if (failed_) {
    finish_after_failure();
    return false;
  }
  heap_.free_above(heap_.eden, heap_.eden.floor);
  heap_.free_above(heap_.from, heap_.from.floor);
  return true;
}

}  // namespace tenure::impl
