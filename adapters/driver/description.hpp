// A driver's declarations in the terms of subject.h.
#pragma once

#include <array>
#include <deque>

#include "declarations.hpp"
#include "tenure/subject.h"

namespace tenure::driver {

// A function of the driver, or null if it has none.
using Function = const Declaration*;

class Description {
 public:
  // The declarations must outlive it. Throws Unusable.
  explicit Description(const Declarations& declarations);
  Description(const Description&) = delete;
  Description& operator=(const Description&) = delete;

  // All but the name and the functions.
  tenure_subject subject{.version = TENURE_SUBJECT_VERSION};

  const Declarations& all;
  Function load = all.find("load");
  Function store = all.find("store");
  Function fill = all.find("fill");
  Function look = all.find("look");
  Function usage = all.find("usage");
  Function weak_read = all.find("weak_read");
  Function load_weak = all.find("load_weak");
  Function load_key = all.find("load_key");
  // These go by the numbers that subject.h gives.
  std::array<Function, 3> plain{all.find("new", "bytes"), all.find("new", "refs"),
                                all.find("new", "instance")};
  std::vector<Function> types = all.all("type");
  std::vector<Function> ways = all.all("way");
  std::vector<Function> roots = all.all("root");
  std::vector<Function> actions = all.all("action");
  std::vector<Function> threads = all.all("thread");
  std::vector<std::vector<Function>> knobs;  // for each value, or else one for a range

 private:
  void describe_types();
  void describe_knobs();
  void describe_traits();
  [[nodiscard]] tenure_sorts sorts(const Declaration& declaration, std::string_view list) const;
  const char* const* list_of(std::vector<const char*> names);

  std::vector<tenure_type> types_;
  std::vector<tenure_way> ways_;
  std::vector<tenure_root_kind> root_kinds_;
  std::vector<tenure_knob> knobs_;
  std::vector<tenure_action> actions_;
  std::deque<std::vector<const char*>> lists_;
};

constexpr std::string_view usage_fields = "minor full phase footprint objects size percent extra";

}  // namespace tenure::driver
