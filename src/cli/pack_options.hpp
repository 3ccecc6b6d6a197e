// What the commands that make packs share.
#pragma once

#include "corpus_tools/pack_text.hpp"
#include "settings/options.hpp"

namespace shardvec::cli {

// Without --temp-dir, temporary files go beside the output: /tmp is often small, or is memory.
void default_temp_dir(PackSettings& settings, const Path& output);

void log_notes(std::span<const PackNote> notes);
void log_account(const PackAccount& account);
Json account_json(const PackAccount& account);
// Has `write` fill the output, replaces it atomically, and logs the account; with `json`, prints the account too.
void make_pack(const std::string& path, bool json, const std::function<PackAccount(const File&)>& write);

}  // namespace shardvec::cli
