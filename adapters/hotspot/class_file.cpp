#include "tenure/hotspot/class_file.hpp"

namespace tenure::hotspot {

std::string class_file(const std::string& name, tenure_shape shape) {
  std::string file = "\xca\xfe\xba\xbe";
  const auto put = [&](std::initializer_list<std::size_t> numbers) {
    for (const std::size_t number : numbers) {
      file += {static_cast<char>(number >> 8), static_cast<char>(number)};
    }
  };
  const auto put_text = [&](const std::string& text) {
    file += '\1';
    put({text.size()});
    file += text;
  };
  const auto put_class = [&](std::size_t its_name) {
    file += '\7';
    put({its_name});
  };
  // The constant pool, which counts from 1.
  enum : std::size_t { own_name = 1, own, super_name, super, reference, byte, first_field };
  constexpr std::size_t java_8 = 52;
  constexpr std::size_t is_public = 1;
  const std::size_t fields = shape.refs + shape.bytes;

  put({0, java_8, first_field + fields});
  put_text(name);
  put_class(own_name);
  put_text("java/lang/Object");
  put_class(super_name);
  put_text(reference_type);
  put_text(byte_type);
  for (std::uint32_t i = 0; i < shape.refs; ++i) put_text(reference_field(i));
  for (std::uint32_t i = 0; i < shape.bytes; ++i) put_text(byte_field(i));

  put({is_public, own, super, /*interfaces*/ 0, fields});
  for (std::size_t i = 0; i < fields; ++i) {
    put({is_public, first_field + i, i < shape.refs ? reference : byte, /*attributes*/ 0});
  }
  put({/*methods*/ 0, /*attributes*/ 0});
  return file;
}

}  // namespace tenure::hotspot
