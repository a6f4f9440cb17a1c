#include "tenure/hotspot/spaces.hpp"

namespace tenure::hotspot {

std::uint64_t Spaces::used(tenure_space space) const {
  return get(space, fields_.top_offset) - get(space, fields_.bottom_offset);
}

std::uint64_t Spaces::capacity(tenure_space space) const {
  return get(space, fields_.end_offset) - get(space, fields_.bottom_offset);
}

tenure_space Spaces::space_of(Address object) const {
  for (const tenure_space space : {TENURE_EDEN, TENURE_FROM, TENURE_TO}) {
    if (object - get(space, fields_.bottom_offset) < capacity(space)) return space;
  }
  return TENURE_OLD;
}

}  // namespace tenure::hotspot
