// A file that shows other processes, on any node, that its maker still works. Its name says who that is, it is locked
// where locks work, and a thread keeps its time fresh. Temporary outputs and folder locks are both made of these.
#pragma once

#include <chrono>
#include <optional>
#include <thread>
#include <vector>

#include "files/file.hpp"

namespace shardvec {

class Claim {
 public:
  enum class Maker { alive, dead, unknown };
  struct Sighting {
    Maker maker;
    double touched;  // in seconds, on the file system's clock
    bool is_empty;
  };

  static constexpr size_t kTagBytes = 36;
  // Names this node, process and Slurm job, and is never the same twice.
  static std::string new_tag();
  static bool is_tag(std::string_view text);
  // Another's claim, unless it has gone.
  static std::optional<Sighting> look_at(const Path& path, std::string_view tag);

  // Creates the file, whose name should hold a new tag. `name` is for messages.
  Claim(const Path& path, const std::string& name, std::chrono::seconds heartbeat);
  // Removes the file, unless it was renamed away.
  ~Claim();

  const File& file() const { return file_; }
  const std::string& path() const { return path_; }
  // When it was made, to compare with a Sighting.
  double made() const { return made_; }
  void follow_to(const Path& new_path);

 private:
  std::string path_;
  File file_;
  double made_ = 0;
  std::jthread heart_;
};

// The names in a folder that start so. One that cannot be listed has none.
std::vector<std::string> names_in(const Path& folder, std::string_view start = {});

// Removes the file of every Claim. Safe in a signal handler.
void remove_claims() noexcept;

}  // namespace shardvec
