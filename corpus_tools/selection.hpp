// Choosing, grouping and listing an open pack's documents by their kept fields.
#pragma once

#include "corpus/records.hpp"
#include "settings/options.hpp"

namespace shardvec {

struct DocumentChoice {
  SHARDVEC_SETTING(std::vector<std::string>, where, {}, "Only the pack's documents whose kept fields meet this",
                   takes("FIELD=VALUE"));
};

// Its place among the kept fields. Throws if there is none; `setting` is the one that named it.
size_t field_of(const Pack& pack, std::string_view name, std::string_view setting);

// Makes the pack a slice, unless there is no condition, and says what was left out. Throws if no words are left.
void select_documents(Pack& pack, std::span<const std::string> conditions, const Hooks& hooks);

// " with a=1 and b=2" after the subject; nothing at all if there is no condition.
std::string conditions_in_words(std::string_view subject, std::span<const std::string> conditions);

// Documents that share the field's value then stay together in random parts. An empty name changes nothing.
void group_documents(Pack& pack, const std::string& field, const Hooks& hooks);

// The first columns of a table of records: "document", and the fields. One whose name is `taken` gets "_field" added.
std::vector<std::string> record_columns(const Pack& pack, std::vector<std::string> taken);
// Those as CSV, and a record's cells under them.
std::string csv_headings(std::vector<std::string> columns);
std::string csv_start_of_record(const RecordReader& record);

}  // namespace shardvec
