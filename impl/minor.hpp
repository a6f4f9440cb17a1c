// One minor collection. It copies what the roots reach, then what old reaches by ascending
// address, then the rest breadth first.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tenure/impl/generations.hpp"
#include "tenure/impl/host.hpp"
#include "tenure/impl/tenuring.hpp"
#include "tenure/impl/work_stack.hpp"

namespace tenure::impl {

class MinorCollection final : RootVisitor {
 public:
  // To-space must be empty.
  MinorCollection(Generations& heap, std::uint32_t threshold)
      : heap_(heap), threshold_(threshold), stranded_(heap.work_room) {}

  // Returns whether every survivor found room. If so Eden and from-space are now empty. If not
  // they still hold the stranded survivors and the garbage, and a full collection must follow.
  bool run(Host& host);
  const AgeTable& ages() const { return ages_; }

 private:
  // minor.cpp
  void visit(Slots roots) override;
  Ref evacuate(Ref object);
  void scan_young(Slots slots);
  void scan_old(Slots slots);
  void scan_dirty_cards(Position old_top);
  void scan_copies();

  // failed_promotion.cpp
  Ref strand(Ref object);
  void finish_after_failure();
  void scan_stranded(Object& object);
  void drain_stranded();

  Generations& heap_;
  std::uint32_t threshold_;
  AgeTable ages_;
  // The copies below these have been scanned.
  Position to_scanned_ = heap_.to.top;
  Position old_scanned_ = heap_.old.top;
  WorkStack stranded_;
  bool failed_ = false;
};

}  // namespace tenure::impl
