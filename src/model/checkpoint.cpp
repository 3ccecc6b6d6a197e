#include "model/checkpoint.hpp"

#include <algorithm>
#include <cmath>

#include "core/atomic_file.hpp"
#include "core/bytes.hpp"
#include "core/error.hpp"

namespace shardvec {
namespace {

constexpr uint64_t kSectionBytes = uint64_t{4} << 20;
constexpr size_t kSumPart = 2;

Path resolve(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored) ? Checkpoint::file_in(path) : path;
}

void put_record(std::string& out, const RunRecord& record) {
  put_varint(out, record.identity.size());
  for (const auto& [name, value] : record.identity) {
    put_string(out, name);
    put_string(out, value);
  }
  put(out, record.positions);
  put(out, record.state.position);
  put(out, record.member);
  put(out, record.resumes);
  put(out, record.seconds);
  put_varint(out, record.state.epochs.size());
  for (const Tally& tally : record.state.epochs) put(out, tally);
}

RunRecord get_record(ByteReader& reader) {
  RunRecord record;
  for (uint64_t left = reader.get_varint(); left > 0; --left) {
    const std::string_view name = reader.get_string();
    record.identity.emplace_back(name, reader.get_string());
  }
  record.positions = reader.get<uint64_t>();
  record.state.position = reader.get<uint64_t>();
  record.member = reader.get<uint32_t>();
  record.resumes = reader.get<uint32_t>();
  record.seconds = reader.get<double>();
  for (uint64_t left = reader.get_varint(); left > 0; --left) record.state.epochs.push_back(reader.get<Tally>());
  reader.require(record.positions > 0 && record.state.position <= record.positions && std::isfinite(record.seconds),
                 "the progress is impossible");
  return record;
}

std::string value_in(const Identity& identity, std::string_view name) {
  // A checkpoint that is older than a setting was trained with its default.
  static const Identity defaults = identity_of({});
  for (const Identity* source : {&identity, &defaults}) {
    const auto found = std::ranges::find(*source, name, &Identity::value_type::first);
    if (found != source->end()) return found->second;
  }
  return "unset";
}

}  // namespace

Identity identity_of(ModelSettings settings) {
  // Settings that come to the same thing get the same identity.
  settings.alpha = settings.start_rate();
  if (!settings.deterministic) settings.logical_workers = ModelSettings().logical_workers;
  Options options;
  options.bind(settings);
  Identity identity;
  for (const Option& option : options.all()) {
    if (!option.text().empty()) identity.emplace_back(option.label(), option.text());
  }
  return identity;
}

void save_checkpoint(const Path& path, const RunRecord& record, const Vocabulary& words, const Model& model,
                     const Matrix& sum) {
  AtomicFile output(path);
  ContainerWriter writer(output.file(), kCheckpointKind);
  std::string word_list;
  for (uint32_t row = 0; row < words.size(); ++row) {
    put_string(word_list, words.word(row));
    put_varint(word_list, words.count(row));
  }
  writer.add_section(word_list);

  std::string description;
  put_record(description, record);
  put(description, static_cast<uint32_t>(model[kInputSide].dim()));
  const auto add_part = [&](const void* data, uint64_t rows) {
    put(description, rows);
    const std::string_view bytes(static_cast<const char*>(data), rows * Table::row_bytes_for(model[kInputSide].dim()));
    for (size_t at = 0; at < bytes.size(); at += kSectionBytes) writer.add_section(bytes.substr(at, kSectionBytes));
  };
  for (const Table& table : model) add_part(table.row(0), table.rows());
  add_part(sum.data(), sum.rows());
  writer.finish(description);
  output.commit();
}

bool Checkpoint::is_checkpoint(const Path& path) { return starts_with_magic(resolve(path), kCheckpointKind); }

Checkpoint::Checkpoint(const Path& path) : file_(File::open(resolve(path))), container_(file_, kCheckpointKind) {
  ByteReader reader(container_.description(), name());
  record_ = get_record(reader);
  dim_ = reader.get<uint32_t>();
  reader.require(dim_ > 0 && dim_ <= kMaxDim, "the dimension is impossible");
  const std::vector<Section>& sections = container_.sections();
  size_t section = 1;
  for (Part& part : parts_) {
    part.rows = reader.get<uint64_t>();
    reader.require(part.rows <= UINT32_MAX, "a table has an impossible shape");
    part.first_section = section;
    for (uint64_t left = part.rows * Table::row_bytes_for(dim_); left > 0; left -= sections[section++].bytes) {
      reader.require(section < sections.size() && sections[section].bytes == std::min(left, kSectionBytes),
                     "a table and its sections disagree");
    }
  }
  const uint64_t words = rows(kInputSide);
  const Part& sum = parts_[kSumPart];
  reader.require(section == sections.size() && reader.remaining() == 0 && words > 0 &&
                     (rows(kOutputSide) == words || rows(kOutputSide) == 2 * words) &&
                     (sum.rows == 0 || sum.rows == words),
                 "the tables disagree");
}

bool Checkpoint::has_context_vectors() const { return value_in(record_.identity, "--negative") != "0"; }

void Checkpoint::require_identity(const Identity& identity) const {
  std::vector<std::string> names;
  for (const Identity* side : {&identity, &record_.identity}) {
    for (const auto& entry : *side) {
      if (std::ranges::find(names, entry.first) == names.end()) names.push_back(entry.first);
    }
  }
  std::string differences;
  for (const std::string& setting : names) {
    const std::string saved = value_in(record_.identity, setting);
    const std::string wanted = value_in(identity, setting);
    if (saved != wanted) differences += fmt::format("{} is {} there and {} here; ", setting, saved, wanted);
  }
  if (differences.empty()) return;
  fail("{}: the checkpoint is of another run: {}repeat that run's command, or choose another --checkpoint folder",
       name(), differences);
}

Vocabulary Checkpoint::words() const {
  const std::string bytes = container_.read(0);
  ByteReader reader(bytes, name());
  Vocabulary words;
  while (reader.remaining() > 0) {
    const std::string_view word = reader.get_string();
    reader.require(!word.empty(), "a word is empty");
    words.add(word, reader.get_varint());
  }
  reader.require(words.size() == rows(kInputSide), "the words and the rows disagree");
  return words;
}

void Checkpoint::read_part(const Part& part, float* out) const {
  std::span<char> rest(reinterpret_cast<char*>(out), part.rows * Table::row_bytes_for(dim_));
  for (size_t section = part.first_section; !rest.empty(); ++section)
    rest = rest.subspan(container_.read(section, rest).size());
}

Table Checkpoint::load(Side side) const {
  Table table(rows(side), dim_);
  load(side, table);
  return table;
}

void Checkpoint::load(Side side, const Table& table) const {
  if (table.rows() != rows(side) || table.dim() != dim_) {
    fail_damaged(name(), "the tables and the settings disagree");
  }
  read_part(parts_[side], table.row(0));
}

Matrix Checkpoint::load_sum() const {
  Matrix sum(parts_[kSumPart].rows, dim_);
  read_part(parts_[kSumPart], sum.data());
  return sum;
}

void Checkpoint::verify() const {
  words();
  for (size_t section = 1; section < container_.sections().size(); ++section) container_.read(section);
}

}  // namespace shardvec
