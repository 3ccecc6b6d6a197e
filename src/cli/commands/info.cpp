#include "cli/command.hpp"
#include "cli/console.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "job/vectors/describe_file.hpp"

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
    std::string text = plain_text(value);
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
    const Json fields = describe_file(path_, verify_, threads_);
    if (json_) {
      print_json(fields);
    } else {
      print_fields(fields, 0);
    }
    return kDone;
  }

 private:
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
