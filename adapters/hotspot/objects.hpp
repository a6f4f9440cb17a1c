// What a scenario does to objects, done through JNI under any collector.
// Nothing here puts anything in the heap but the object that allocate() returns.
#pragma once

#include <map>
#include <vector>

#include "tenure/hotspot/jvm.hpp"
#include "tenure/subject.h"

namespace tenure::hotspot {

class Objects {
 public:
  // Defines a class for each instance shape. Throws Refusal.
  Objects(const Jvm& jvm, const tenure_config& config);

  // A local reference, or null if memory runs out.
  jobject allocate(tenure_shape shape);
  void store(jobject object, std::uint32_t index, jobject value);
  void copy(jobject source, std::uint32_t source_index, jobject target, std::uint32_t target_index,
            std::uint32_t count);

  [[nodiscard]] jobject root(std::uint32_t slot) const { return roots_[slot]; }
  void set_root(std::uint32_t slot, jobject value);

  [[nodiscard]] jweak weak_root(std::uint32_t slot) const { return weak_roots_[slot]; }
  void set_weak_root(std::uint32_t slot, jobject value);

  std::uint32_t identity_hash(jobject object) { return hash_(jvm_.env(), object); }
  void lock(jobject object) { jvm_->MonitorEnter(object); }
  void unlock(jobject object) { jvm_->MonitorExit(object); }
  bool is_locked(jobject object) { return holds_lock_(jvm_.env(), nullptr, object) != JNI_FALSE; }

  // Where an object's bytes are, and its compressed references.
  Address payload_at(Address object);
  Address references_at(Address object);

 private:
  struct Class {
    jclass type = nullptr;
    Address payload_offset = 0;
    Address references_offset = 0;
  };

  void define(tenure_shape shape);
  const Class* class_of(Address object);  // null for an array

  const Jvm& jvm_;
  jclass object_class_ = jvm_->FindClass("java/lang/Object");
  std::vector<jobject> roots_;
  std::vector<jweak> weak_roots_ = roots_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, jclass> by_shape_;
  std::map<std::uint32_t, Class> by_class_word_;

  using Hash = jint(JNIEnv*, jobject);
  using HoldsLock = jboolean(JNIEnv*, jclass, jobject);
  using ArrayCopy = void(JNIEnv*, jclass, jobject, jint, jobject, jint, jint);
  Hash* hash_ = jvm_.function<Hash>("JVM_IHashCode");
  HoldsLock* holds_lock_ = jvm_.function<HoldsLock>("JVM_HoldsLock");
  ArrayCopy* array_copy_ = jvm_.function<ArrayCopy>("JVM_ArrayCopy");
};

}  // namespace tenure::hotspot
