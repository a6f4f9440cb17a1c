// Policies by name.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tenure/scenario/settings_table.hpp"

namespace tenure {

// Those of Serial's rules, which a subject with no policy of its own must be ready for.
std::span<const Policy> presets();
// Throws InputError.
const Policy& preset_named(std::string_view name);
// The preset that a JDK's collector follows. Throws InputError.
const Policy& preset_for(Collector collector, std::uint32_t jdk);
const Policy& default_policy();
// The row of the preset that the policy starts from.
const PresetRow& preset_of(const Policy& policy);

// A preset and any variants, as in "textbook dynamic-age=cumulative". Throws InputError.
Policy parse_policy(std::string_view text);
std::string to_string(const Policy& policy);

}  // namespace tenure
