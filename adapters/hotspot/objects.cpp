#include "tenure/hotspot/objects.hpp"

#include <fmt/format.h>

#include <span>

#include "tenure/hotspot/class_file.hpp"
#include "tenure/hotspot/refusal.hpp"

namespace tenure::hotspot {
namespace {

constexpr Address class_word_offset = 8;
constexpr Address instance_header = 12;
constexpr Address array_header = 16;

jint as_int(std::size_t number) { return static_cast<jint>(number); }

// The offset of the one field of this type that is not zero.
template <class Field>
Address offset_of_set_field(jobject object) {
  Address offset = instance_header;
  while (read<Field>(address_of(object) + offset) == 0) offset += sizeof(Field);
  return offset;
}

}  // namespace

Objects::Objects(const Jvm& jvm, const tenure_config& config) : jvm_(jvm), roots_(config.roots) {
  for (const tenure_shape shape : std::span(config.instance_shapes, config.instance_shape_count)) {
    define(shape);
  }
}

// The JVM picks the layout, so a sample shows where the fields of each type start.
void Objects::define(tenure_shape shape) {
  const std::string name = fmt::format("Refs{}Bytes{}", shape.refs, shape.bytes);
  const std::string file = class_file(name, shape);
  jclass type = jvm_->DefineClass(name.c_str(), nullptr,
                                  reinterpret_cast<const jbyte*>(file.data()), as_int(file.size()));
  jobject sample = type != nullptr ? jvm_->AllocObject(type) : nullptr;
  if (sample == nullptr) {
    throw Refusal(fmt::format("the JVM has no room for a class of object(refs={}, bytes={})",
                              shape.refs, shape.bytes));
  }
  by_shape_[{shape.refs, shape.bytes}] = type;
  Class& known = by_class_word_[read<std::uint32_t>(address_of(sample) + class_word_offset)];
  known.type = type;
  if (shape.refs != 0) {
    store(sample, 0, sample);
    known.references_offset = offset_of_set_field<std::uint32_t>(sample);
    store(sample, 0, nullptr);
  }
  if (shape.bytes != 0) {
    jvm_->SetByteField(sample, jvm_->GetFieldID(type, byte_field(0).c_str(), byte_type), 1);
    known.payload_offset = offset_of_set_field<jbyte>(sample);
  }
  jvm_->DeleteLocalRef(sample);
}

const Objects::Class* Objects::class_of(Address object) {
  const auto found = by_class_word_.find(read<std::uint32_t>(object + class_word_offset));
  return found != by_class_word_.end() ? &found->second : nullptr;
}

jobject Objects::allocate(tenure_shape shape) {
  jobject object = nullptr;
  if (shape.kind == TENURE_BYTE_ARRAY) {
    object = jvm_->NewByteArray(as_int(shape.bytes));
  } else if (shape.kind == TENURE_REF_ARRAY) {
    object = jvm_->NewObjectArray(as_int(shape.refs), object_class_, nullptr);
  } else {
    object = jvm_->AllocObject(by_shape_.at({shape.refs, shape.bytes}));
  }
  if (object == nullptr) jvm_->ExceptionClear();
  return object;
}

void Objects::store(jobject object, std::uint32_t index, jobject value) {
  if (const Class* known = class_of(address_of(object))) {
    return jvm_->SetObjectField(
        object, jvm_->GetFieldID(known->type, reference_field(index).c_str(), reference_type),
        value);
  }
  jvm_->SetObjectArrayElement(static_cast<jobjectArray>(object), as_int(index), value);
}

void Objects::copy(jobject source, std::uint32_t source_index, jobject target,
                   std::uint32_t target_index, std::uint32_t count) {
  array_copy_(jvm_.env(), nullptr, source, as_int(source_index), target, as_int(target_index),
              as_int(count));
}

void Objects::set_root(std::uint32_t slot, jobject value) {
  jobject held = jvm_->NewGlobalRef(value);
  jvm_->DeleteGlobalRef(roots_[slot]);
  roots_[slot] = held;
}

void Objects::set_weak_root(std::uint32_t slot, jobject value) {
  if (weak_roots_[slot] != nullptr) jvm_->DeleteWeakGlobalRef(weak_roots_[slot]);
  weak_roots_[slot] = value != nullptr ? jvm_->NewWeakGlobalRef(value) : nullptr;
}

Address Objects::payload_at(Address object) {
  const Class* known = class_of(object);
  return object + (known != nullptr ? known->payload_offset : array_header);
}

Address Objects::references_at(Address object) {
  const Class* known = class_of(object);
  return object + (known != nullptr ? known->references_offset : array_header);
}

}  // namespace tenure::hotspot
