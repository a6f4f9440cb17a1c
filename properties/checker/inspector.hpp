// Finds out which of the subject's objects is which, by walking its graph and the program's
// together, and checks each reference on the way. Every check throws Breach.
#pragma once

#include <vector>

#include "tenure/properties/checker/open_heap.hpp"
#include "tenure/properties/checker/ref_table.hpp"
#include "tenure/properties/subject/check_plan.hpp"

namespace tenure {

// Where a reference was read.
struct Origin {
  enum class By : std::uint8_t { strong, weak_value, weak_key, finalizer };
  ObjectId holder = null_object;
  std::uint32_t index = 0;
  Variable variable = no_variable;
  By by = By::strong;

  static Origin of(Link link, Part part) {
    return {link.holder, link.index, no_variable,
            part == Part::key ? By::weak_key : By::weak_value};
  }
};

class Inspector {
 public:
  class Visitor {
   public:
    // A live object, before its references are followed.
    virtual void reached(ObjectId id, tenure_ref ref) = 0;
    // The walk has followed every strong reference. It may be led further, with visit_also().
    virtual void ran_out() = 0;

   protected:
    ~Visitor() = default;
  };

  Inspector(const OpenHeap& heap, const Graph& graph, CheckPlan& plan, Visitor& visitor);

  // The whole heap.
  struct Walk {
    ObjectId fresh = null_object;  // allocated, and not yet in its variable
    tenure_ref fresh_ref = 0;
    bool old_is_unmoved = false;  // so dead old objects are known by address, and act as roots
  };
  void inspect(const Walk& walk);
  void visit_also(ObjectId expected, tenure_ref actual, Origin origin);
  [[nodiscard]] bool has_reached(ObjectId id) const { return reached_[id] != 0; }

  // Of the last inspection. The objects are empty without snapshot(), and `ids` goes with them.
  [[nodiscard]] const std::vector<tenure_object>& objects() const { return objects_; }
  [[nodiscard]] const std::vector<ObjectId>& ids() const { return ids_; }
  [[nodiscard]] const std::vector<ObjectId>& live() const { return live_; }
  [[nodiscard]] const Marks& strongly_reached() const { return strongly_reached_; }
  // Marks each id that the last inspection reached, and one more.
  const Marks& reached_and(ObjectId fresh) {
    reached_[fresh] = 1;
    return reached_;
  }
  [[nodiscard]] const std::vector<ObjectId>& old_ids() const { return old_ids_; }

  // An object as it was last seen.
  struct Known {
    tenure_ref ref = 0;
    std::uint64_t address = 0;
    Space space = Space::eden;
    Origin origin;
  };
  const Known& operator[](ObjectId id) const { return known_[id]; }
  // Whether that holds until the next collection, which is then always followed by a walk.
  [[nodiscard]] bool refs_last() const { return has_plain_refs_ && plan_.has(Check::policy); }
  // "reference 2 of #1 (a, Object[4])"
  [[nodiscard]] std::string way_to(ObjectId id) const { return describe(known_[id].origin); }
  [[nodiscard]] Site site_of(Origin origin) const;

  // Only what a step touched.
  void admit(ObjectId fresh, tenure_ref ref, const tenure_object* place);
  // Objects that the program knows nothing of.
  void admit_strays(std::size_t count) { objects_at_most_ += count; }
  // An object that has come back from the dead, and the nearest that it reaches but for `spared`.
  void check_around(ObjectId id, tenure_ref ref, Origin origin, ObjectId spared = null_object);
  void check_reference(ObjectId expected, tenure_ref actual, Origin origin);
  void check_fields(ObjectId holder, tenure_ref holder_ref, std::uint32_t first,
                    std::uint32_t count);
  // The references that an object has just gained.
  void check_null(ObjectId holder, tenure_ref holder_ref, std::uint32_t first);

 private:
  void take_snapshot();
  void visit(ObjectId expected, tenure_ref actual, Origin origin);
  [[nodiscard]] std::size_t position_of(tenure_ref ref) const;
  void identify(ObjectId id, tenure_ref ref, Origin origin);
  template <class Check>
  void for_each_odd_field(ObjectId holder, std::uint32_t index, std::uint32_t end,
                          Check check) const;
  void scan_pending(bool live);
  void visit_dead_old_objects();

  // wrong_reference.cpp
  [[nodiscard]] std::string describe(Origin origin) const;
  [[nodiscard]] bool is_allocated(tenure_ref ref) const;
  ObjectId owner_of(tenure_ref ref, ObjectId other_than);
  [[noreturn]] void wrong_reference(ObjectId expected, tenure_ref actual, Origin origin);

  const OpenHeap& heap_;
  const tenure_subject& subject_;
  const Graph& graph_;
  CheckPlan& plan_;
  Visitor& visitor_;
  bool has_snapshot_;
  bool has_plain_refs_;
  By<ObjectId, Known> known_;
  std::size_t objects_at_most_ = 0;
  std::vector<ObjectId> old_ids_;  // by address

  std::vector<tenure_object> objects_;
  std::vector<ObjectId> ids_;
  RefTable table_;  // to 1 + the index in objects_, or without snapshot() to the id
  std::size_t last_position_ = 0;
  Marks reached_;
  Marks strongly_reached_;  // from the variables
  std::vector<ObjectId> live_;
  std::vector<ObjectId> pending_;
  std::vector<tenure_ref> fields_;
  Rule graph_rule_ = Rule::no_live_object_lost;
  bool walking_ = false;
};

}  // namespace tenure
