#include "tenure/hotspot/jvm.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <span>
#include <sstream>

#include "tenure/hotspot/launch.hpp"
#include "tenure/hotspot/refusal.hpp"

namespace tenure::hotspot {
namespace {

std::vector<std::string> all_flags(int version, const std::string& given) {
  std::istringstream words(own_flags(version) + ' ' + given);
  return {std::istream_iterator<std::string>(words), {}};
}

bool other_threads_sleep() {
  const std::string self = std::to_string(gettid());
  for (const std::filesystem::path& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string status;  // "id (name) state ..."
    std::getline(std::ifstream(task / "stat"), status);
    if (task.filename() != self && !status.empty() && status[status.rfind(')') + 2] != 'S') {
      return false;
    }
  }
  return true;
}

}  // namespace

std::string own_flags(int version) {
  std::string flags =
      "-Xint -Xrs -XX:+DisableAttachMechanism -XX:+PerfDisableSharedMem "
      // Start-up objects must not die later: these free one for each OutOfMemoryError, and what
      // soft references hold when memory is short.
      "-XX:-StackTraceInThrowable -XX:SoftRefLRUPolicyMSPerMB=0 ";
  // With biased locking, merely asking whether an object is locked rewrites its header.
  if (version <= 11) flags += "-XX:-UseBiasedLocking ";
  // On JDK 11 the unused end of a TLAB follows from these, whose defaults vary with the processor.
  if (version == 11) {
    flags +=
        "-XX:AllocatePrefetchDistance=192 -XX:AllocatePrefetchLines=4 "
        "-XX:AllocatePrefetchStepSize=64 ";
  }
  // No hs_err file is left in the user's folder.
  return flags + (version <= 11 ? "-XX:+SuppressFatalErrorMessage" : "-XX:+ErrorFileToStderr");
}

Jvm::Jvm(const Jdk& jdk, const std::string& flags, const ThreadNames& spared)
    : jdk_(jdk), env_(launch(jdk, all_flags(jdk.version, flags))) {
  JavaVM* vm = nullptr;
  env_->GetJavaVM(&vm);
  if (vm->GetEnv(reinterpret_cast<void**>(&tools_), JVMTI_VERSION_1_2) != JNI_OK) {
    throw Refusal("this JVM has no JVMTI");
  }
  suspend_other_threads(spared);
}

// The reference handler, the finalizer and the cleaner allocate and drop objects in their own time.
void Jvm::suspend_other_threads(const ThreadNames& spared) {
  // First they finish starting, so that they hold no lock and leave the same objects in every run.
  for (int quiet_rounds = 0; quiet_rounds < 2; usleep(500)) {
    quiet_rounds = other_threads_sleep() ? quiet_rounds + 1 : 0;
  }
  jvmtiCapabilities wanted{};
  wanted.can_suspend = 1;
  jthread self = nullptr;
  jthread* threads = nullptr;
  jint count = 0;
  if (tools_->AddCapabilities(&wanted) != JVMTI_ERROR_NONE ||
      tools_->GetCurrentThread(&self) != JVMTI_ERROR_NONE ||
      tools_->GetAllThreads(&count, &threads) != JVMTI_ERROR_NONE) {
    throw Refusal("this JVM cannot suspend its threads");
  }
  for (jthread thread : std::span(threads, count)) {
    jvmtiThreadInfo about{};
    tools_->GetThreadInfo(thread, &about);
    const bool runs_on = std::ranges::count(spared, about.name) != 0;
    tools_->Deallocate(reinterpret_cast<unsigned char*>(about.name));
    if (!runs_on && env_->IsSameObject(thread, self) == JNI_FALSE) {
      tools_->SuspendThread(thread);
    }
  }
  tools_->Deallocate(reinterpret_cast<unsigned char*>(threads));
}

const volatile std::uint64_t& Jvm::counter(std::string_view name) const {
  const Address prologue = read(field({"PerfMemory::_prologue"}));
  const Address length = field({"PerfDataEntry::entry_length"});
  const Address name_offset = field({"PerfDataEntry::name_offset"});
  const auto member = [](Address address) { return read<std::uint32_t>(address); };
  Address entry = prologue + member(prologue + field({"PerfDataPrologue::entry_offset"}));
  for (auto left = member(prologue + field({"PerfDataPrologue::num_entries"})); left > 0; --left) {
    if (name == reinterpret_cast<const char*>(entry + member(entry + name_offset))) {
      const Address data = entry + member(entry + field({"PerfDataEntry::data_offset"}));
      return *reinterpret_cast<const volatile std::uint64_t*>(data);
    }
    entry += member(entry + length);
  }
  throw Refusal(fmt::format("this JVM has no counter {}", name));
}

std::uint64_t Jvm::size_of(jobject object) const {
  jlong size = 0;
  tools_->GetObjectSize(object, &size);
  return size;
}

}  // namespace tenure::hotspot
