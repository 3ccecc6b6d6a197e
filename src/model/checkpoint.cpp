#include "model/checkpoint.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "files/atomic_file.hpp"

namespace shardvec {
namespace {

constexpr uint64_t kSectionBytes = uint64_t{4} << 20;
constexpr std::string_view kSumName = "sum";
constexpr std::array<std::string_view, 3> kVersion1Tables = {"input", "output", "sum"};
constexpr std::string_view kUnset = "unset";
// How runs were trained before their checkpoints stored these settings, whatever the defaults are now.
constexpr auto kBeforeStored =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"--position-weights", "false"},
                                                                  {"--start-range", "0.5"},
                                                                  {"--thin-negatives", "false"},
                                                                  {"--decay", "0"},
                                                                  {"--add-context", "false"},
                                                                  {"--center", "false"},
                                                                  {"--subwords", "false"},
                                                                  {"--minn", "3"},
                                                                  {"--maxn", "6"},
                                                                  {"--buckets", "2000000"},
                                                                  {"--own-weight", "0.75"},
                                                                  {"--whole-above", "300"},
                                                                  {"--logical-workers", "8"},
                                                                  {"--blend", "false"},
                                                                  {"--resamples", "0"},
                                                                  {"--smooth", "0"}});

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
  const auto found = std::ranges::find(identity, name, &Identity::value_type::first);
  return found == identity.end() ? std::string(kUnset) : found->second;
}

}  // namespace

Identity identity_of(ModelSettings settings) {
  settings.alpha = settings.start_rate();
  Options options;
  options.bind(settings);
  Identity identity;
  for (const Option& option : options.all()) {
    if (!option.text().empty()) identity.emplace_back("--" + option.name, option.text());
  }
  if (settings.seed_step > 0) identity.emplace_back("--seed-step", std::to_string(settings.seed_step));
  return identity;
}

void save_checkpoint(const Path& path, const RunRecord& record, const Vocabulary& words, const Model& model,
                     const Matrix& sum, unsigned threads) {
  AtomicFile output(path, kCheckpointKind.magic);
  ContainerWriter writer(output.file(), kCheckpointKind);
  std::string word_list;
  for (uint32_t row = 0; row < words.size(); ++row) {
    put_string(word_list, words.word(row));
    put_varint(word_list, words.count(row));
  }
  const std::string composition = model.composition.encode();
  std::vector<std::string_view> sections = {word_list, composition};

  std::string description;
  put_record(description, record);
  put(description, static_cast<uint32_t>(model.dim()));
  put(description, words.size());
  const auto add_part = [&](std::string_view name, const void* data, uint64_t rows) {
    put_string(description, name);
    put(description, rows);
    const std::string_view bytes(static_cast<const char*>(data), rows * Table::row_bytes_for(model.dim()));
    for (size_t at = 0; at < bytes.size(); at += kSectionBytes) sections.push_back(bytes.substr(at, kSectionBytes));
  };
  for (const Side side : kSides) add_part(kSideNames[side], model[side].row(0), model[side].rows());
  add_part(kSumName, sum.data(), sum.rows());
  writer.add_sections(sections, threads);
  writer.finish(description);
  output.commit();
}

bool Checkpoint::is_checkpoint(const Path& path) { return starts_with_magic(resolve(path), kCheckpointKind); }

Checkpoint::Checkpoint(const Path& path) : file_(File::open(resolve(path))), container_(file_, kCheckpointKind) {
  ByteReader reader(container_.description(), name());
  record_ = get_record(reader);
  for (const auto& [flag, value] : kBeforeStored) {
    if (setting(flag) == kUnset) record_.identity.emplace_back(flag, value);
  }
  if (!names_preset() && setting("--seed-step") == kUnset) record_.identity.emplace_back("--seed-step", "1");
  dim_ = reader.get<uint32_t>();
  reader.require(dim_ > 0 && dim_ <= kMaxDim, "the dimension is impossible");
  const std::vector<Section>& sections = container_.sections();
  // Version 1 has no composition, and three tables without names.
  const bool is_first_version = version() == 1;
  if (!is_first_version) words_ = reader.get<uint32_t>();
  size_t section = is_first_version ? 1 : 2;
  while (is_first_version ? parts_.size() < kVersion1Tables.size() : reader.remaining() > 0) {
    const std::string_view table = is_first_version ? kVersion1Tables[parts_.size()] : reader.get_string();
    const auto rows = reader.get<uint64_t>();
    reader.require(rows <= UINT32_MAX, "a table has an impossible shape");
    parts_.push_back({std::string(table), rows, section});
    for (uint64_t left = rows * Table::row_bytes_for(dim_); left > 0; left -= sections[section++].bytes) {
      reader.require(section < sections.size() && sections[section].bytes == std::min(left, kSectionBytes),
                     "a table and its sections disagree");
    }
  }
  if (is_first_version) words_ = static_cast<uint32_t>(parts_.front().rows);
  const uint64_t outputs = part(kSideNames[kOutputSide]).rows;
  const uint64_t sums = part(kSumName).rows;
  reader.require(section == sections.size() && reader.remaining() == 0 && words_ > 0 &&
                     (outputs == words_ || outputs == uint64_t{2} * words_) &&
                     (sums == 0 || sums == part(kSideNames[kInputSide]).rows),
                 "the tables disagree");
}

Checkpoint::Part Checkpoint::part(std::string_view table) const {
  const auto found = std::ranges::find(parts_, table, &Part::name);
  return found == parts_.end() ? Part() : *found;
}

std::string Checkpoint::setting(std::string_view name) const { return value_in(record_.identity, name); }

bool Checkpoint::names_preset() const { return setting("--preset") != kUnset; }

ModelSettings Checkpoint::settings() const {
  ModelSettings model{.preset = Preset::classic};
  Options options;
  options.bind(model);
  options.setting("seed-step", model.seed_step, "");
  try {
    for (Option& option : options.all()) {
      if (const std::string value = setting("--" + option.name); value != kUnset) option.store(value);
    }
  } catch (const UsageError&) {
    fail_damaged(name(), "a setting is impossible");
  }
  return model;
}

void Checkpoint::require_identity(const Identity& identity) const {
  // Some are passed over as if seen already. One run is finished after its last save, so that can be done another way.
  std::set<std::string> seen;
  if (setting("--ensemble") == "1" && setting("--resamples") == "0") seen = {"--center", "--add-context", "--smooth"};
  if (setting("--deterministic") == "false") seen.insert("--logical-workers");
  if (!names_preset()) seen.insert("--preset");
  std::string differences;
  for (const Identity* side : {&identity, &record_.identity}) {
    for (const auto& [flag, value] : *side) {
      const std::string wanted = value_in(identity, flag);
      if (seen.insert(flag).second && setting(flag) != wanted)
        differences +=
            fmt::format("{} is {} there and {} here; ",
                        flag.starts_with("--") && flag.find(' ') == flag.npos ? "⟦" + flag.substr(2) + "⟧" : flag,
                        setting(flag), wanted);
    }
  }
  if (differences.empty()) return;
  fail("{}: the checkpoint is of another run: {}repeat that run's command, or choose another ⟦checkpoint⟧ folder",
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
  reader.require(words.size() == words_, "the words and the rows disagree");
  return words;
}

Composition Checkpoint::composition() const {
  const std::string bytes = version() == 1 ? "" : container_.read(1);
  Composition composition = Composition::decode({bytes, name()}, words_);
  if (composition.rows() != part(kSideNames[kInputSide]).rows) fail_damaged(name(), "the words and the rows disagree");
  return composition;
}

void Checkpoint::read_part(const Part& part, float* out, unsigned threads) const {
  const std::span<char> bytes(reinterpret_cast<char*>(out), part.rows * Table::row_bytes_for(dim_));
  parallel_ranges(bytes.size(), kSectionBytes, threads, [&](size_t begin, size_t end) {
    container_.read(part.first_section + begin / kSectionBytes, bytes.subspan(begin, end - begin));
  });
}

Model Checkpoint::load(std::span<const Side> sides, unsigned threads) const {
  Model model{{}, composition()};
  for (const Side side : sides) {
    const Part saved = part(kSideNames[side]);
    model.tables[side] = Table(saved.rows, dim_);
    read_part(saved, model[side].row(0), threads);
  }
  return model;
}

void Checkpoint::load_into(const Model& model, unsigned threads) const {
  for (const Side side : kSides) {
    const Part saved = part(kSideNames[side]);
    if (model[side].rows() != saved.rows || model.dim() != dim_)
      fail_damaged(name(), "the tables and the settings disagree");
    read_part(saved, model[side].row(0), threads);
  }
}

Matrix Checkpoint::load_sum() const {
  Matrix sum(part(kSumName).rows, dim_);
  read_part(part(kSumName), sum.data(), 1);
  return sum;
}

void Checkpoint::verify() const {
  words();
  composition();
  for (size_t section = 1; section < container_.sections().size(); ++section) container_.read(section);
}

}  // namespace shardvec
