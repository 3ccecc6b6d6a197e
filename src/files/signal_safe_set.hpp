// A few pointers that a signal handler may walk while threads add and remove them.
#pragma once

#include <array>
#include <atomic>

namespace shardvec {

template <class T>
class SignalSafeSet {
 public:
  // When the set is full the entry goes unlisted, which costs only the handler's courtesy.
  void add(const T* entry) noexcept { replace(nullptr, entry); }
  void remove(const T* entry) noexcept { replace(entry, nullptr); }

  template <class Visit>
  void for_each(Visit visit) const noexcept {
    for (const auto& slot : slots_) {
      if (const T* entry = slot.load()) visit(entry);
    }
  }

 private:
  void replace(const T* old_entry, const T* new_entry) noexcept {
    for (auto& slot : slots_) {
      const T* expected = old_entry;
      if (slot.compare_exchange_strong(expected, new_entry)) return;
    }
  }

  std::array<std::atomic<const T*>, 64> slots_{};
};

}  // namespace shardvec
