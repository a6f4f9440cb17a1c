// A child process that does not outlive this object.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tenure {

class Descriptor {
 public:
  Descriptor() = default;
  // Throws std::system_error if `number` is a failed call's -1.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_ = -1;
};

// A file in memory that children append to.
Descriptor scratch_file();
// Its last bytes.
std::string tail_of(const Descriptor& file, std::size_t most_bytes);
// What it holds from `start` on. Of more than twice `end_bytes`, that much of each end.
std::string both_ends_of(const Descriptor& file, off_t start, off_t end_bytes);
// Frees the memory of all that both_ends_of() would leave out, now or from a later start.
void keep_both_ends(const Descriptor& file, const std::atomic<off_t>& start, off_t end_bytes);
void empty(const Descriptor& file);

// Two connected ends, which no child inherits unless it is given one.
std::array<Descriptor, 2> socket_pair();

// Maps `size` bytes of a file in memory, which grows to that size. Throws std::system_error.
void* map_shared(int descriptor, std::size_t size);
void unmap_shared(void* memory, std::size_t size);

// An object that children can map too, through file().
template <class T>
class Shared {
 public:
  Shared() : object_(new (map_shared(file_.get(), sizeof(T))) T) {}
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() { unmap_shared(object_, sizeof(T)); }

  [[nodiscard]] const Descriptor& file() const { return file_; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }

 private:
  Descriptor file_ = scratch_file();
  T* object_;
};

// In this process and its children.
void forbid_core_dumps();

class Process {
 public:
  struct Launch {
    std::vector<std::string> command;         // searched on PATH, and never read by a shell
    std::vector<std::string> environment;     // NAME=VALUE, on top of ours
    std::vector<int> descriptors;             // ours, which become its 1, 2, 3 and so on
    std::optional<int> input = std::nullopt;  // ours, which becomes its 0 in place of /dev/null
  };

  // It gets a process group of its own, so Ctrl-C reaches only us. Throws InputError.
  explicit Process(const Launch& launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] double cpu_seconds() const;

  // The status as waitpid gives it.
  int wait();
  std::optional<int> poll();
  // Once it has ended: what it and its children took.
  [[nodiscard]] const rusage& usage() const { return usage_; }

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
  rusage usage_{};
};

// Replaces this process, whose descriptors stay as they are. Throws InputError.
[[noreturn]] void become(const Process::Launch& launch);

}  // namespace tenure
