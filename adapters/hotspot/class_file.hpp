#pragma once

#include <cstdint>
#include <string>

#include "tenure/subject.h"

namespace tenure::hotspot {

constexpr const char* reference_type = "Ljava/lang/Object;";
constexpr const char* byte_type = "B";

inline std::string reference_field(std::uint32_t index) { return "r" + std::to_string(index); }
inline std::string byte_field(std::uint32_t index) { return "b" + std::to_string(index); }

// A class with the fields of this shape and nothing else (JVM Specification, chapter 4).
std::string class_file(const std::string& name, tenure_shape shape);

}  // namespace tenure::hotspot
