#include "cli/command.hpp"
#include "cli/console.hpp"
#include "core/bytes.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "job/load_vectors.hpp"
#include "job/report.hpp"

namespace shardvec::cli {
namespace {

void print_fields(const Json& fields, size_t indent) {
  for (const auto& [key, value] : fields.items()) {
    const std::string label = std::string(indent, ' ') + key;
    if (value.is_object()) {
      print(label + '\n');
      print_fields(value, indent + 2);
      continue;
    }
    std::string text =
        value.is_string() ? value.get<std::string>() : value.dump(-1, ' ', false, Json::error_handler_t::replace);
    if (value.is_number_unsigned()) text = key == "bytes" ? format_bytes(value) : format_count(value);
    if (value.is_number_float()) text = fmt::format("{:.4g}", value.get<double>());
    print(fmt::format("{:<28} {}\n", label, text));
  }
}

class InfoCommand : public Command {
 public:
  void declare(Options& options) override {
    options.positional("FILE", &path_, "A pack, a checkpoint or its folder, or a vector file").required();
    options.setting("verify", verify_, "Check every checksum; a vector file is always read whole");
    options.setting("json", json_, "Print JSON");
    options.threads(threads_);
  }

  ExitStatus run(const Options& /*options*/) override {
    Json fields;
    if (Pack::is_pack(path_)) {
      fields = describe_pack();
    } else {
      fields = Checkpoint::is_checkpoint(path_) ? describe_checkpoint() : describe_vectors();
    }
    if (verify_) fields["verified"] = true;
    if (json_) {
      print_json(fields);
    } else {
      print_fields(fields, 0);
    }
    return kDone;
  }

 private:
  Json describe_pack() const {
    const Pack pack(path_);
    if (verify_) pack.verify(threads_);
    const PackTotals& totals = pack.totals();
    return {{"kind", "pack"},
            {"format_version", pack.version()},
            {"tokens", totals.tokens},
            {"sentences", totals.sentences},
            {"documents", totals.documents},
            {"vocabulary", totals.words},
            {"blocks", pack.blocks().size()},
            {"bytes", pack.bytes()},
            {"bytes_per_token",
             static_cast<double>(pack.bytes()) / static_cast<double>(std::max<uint64_t>(totals.tokens, 1))},
            {"checksum", checksum_text(totals.checksum)},
            {"recipe", recipe_json(pack)}};
  }

  Json describe_checkpoint() const {
    const Checkpoint checkpoint(path_);
    if (verify_) checkpoint.verify();
    const RunRecord& record = checkpoint.record();
    Json identity = Json::object();
    for (const auto& [name, value] : record.identity) identity[name] = value;
    return {{"kind", "checkpoint"},
            {"format_version", checkpoint.version()},
            {"vocabulary", checkpoint.rows(kInputSide)},
            {"dim", checkpoint.dim()},
            {"bytes", checkpoint.bytes()},
            {"runs_done", record.share_done(record.state.position)},
            {"tokens_read", record.state.total().tokens},
            {"train_seconds", record.seconds},
            {"resumes", record.resumes},
            {"identity", identity}};
  }

  Json describe_vectors() const {
    ReadNotes notes;
    const Vectors vectors = load_vectors(path_, {.threads = threads_}, &notes);
    std::error_code no_size;
    const uintmax_t bytes = std::filesystem::file_size(path_, no_size);
    return {{"kind", "vectors"},
            {"format", vector_format_names()[static_cast<size_t>(notes.format)]},
            {"vocabulary", vectors.words.size()},
            {"dim", vectors.matrix.dim()},
            {"bytes", no_size ? Json() : Json(bytes)},
            {"repeated_words", notes.repeated_words},
            {"repaired_words", notes.repaired_words}};
  }

  std::string path_;
  bool verify_ = false;
  bool json_ = false;
  uint32_t threads_ = 1;
};

const bool info_registered = register_command<InfoCommand>({
    .name = "info",
    .group = Group::corpus,
    .summary = "Describe a pack, a checkpoint or a vector file",
    .description = "The kind of file is told by its content.",
    .example = "shardvec info corpus.svp --verify",
});

}  // namespace
}  // namespace shardvec::cli
