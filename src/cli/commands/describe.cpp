// The commands that say what files hold, and how they were made.
#include "cli/output.hpp"
#include "core/text.hpp"
#include "job/vectors/describe_file.hpp"
#include "job/vectors/methods.hpp"

namespace shardvec::cli {
namespace {

void print_fields(const Json& fields, size_t indent) {
  for (const auto& [key, value] : fields.items()) {
    const std::string label = std::string(indent, ' ') + key;
    if (value.is_object()) {
      if (value.empty()) continue;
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

struct InfoCommand : Command {
  SHARDVEC_POSITIONAL(std::string, path, "FILE", "A pack, a checkpoint or its folder, or a vector file", required());
  SHARDVEC_SETTING(bool, verify, false, "Check every checksum; a vector file is always read whole");
  SHARDVEC_SETTING(bool, json, false, "Print JSON");
  SHARDVEC_THREADS();

  void run() override {
    const Json fields = describe_file(path, verify, threads);
    json ? print_json(fields) : print_fields(fields, 0);
  }
};

const bool info_registered = register_command<InfoCommand>({
    .name = "info",
    .group = Group::corpus,
    .summary = "Describe a pack, a checkpoint or a vector file",
    .description = "The kind of file is told by its content.",
    .example = "shardvec info corpus.svp --verify",
});

struct MethodsCommand : Command {
  SHARDVEC_POSITIONAL(Arguments, paths, "FILE", "Vectors, reports, a sweep's folder, or an analysis's JSON",
                      required());
  SHARDVEC_SETTING(std::string, bibtex, "", "Write the references here, and not after the paragraph");
  SHARDVEC_SETTING(bool, json, false, "Print JSON");
  SHARDVEC_THREADS();

  void run() override {
    std::optional<AtomicFile> references;
    if (!bibtex.empty()) references.emplace(bibtex);
    const Method method = describe_methods(gather_records(paths, threads, terminal()), terminal());
    if (references) {
      references->write(method.bibtex());
      references->commit();
    }
    if (json) {
      print_json({{"paragraph", method.text()}, {"bibtex", method.bibtex()}});
    } else if (!references || !is_standard_output(bibtex)) {
      print(method.text() + (references ? "\n" : "\n\n" + method.bibtex()));
    }
  }
};

const bool methods_registered = register_command<MethodsCommand>({
    .name = "methods",
    .group = Group::findings,
    .summary = "Write a methods paragraph, with its references",
    .description = "Describes the corpus and its filters, the settings, the runs and their agreement, and any later "
                   "steps, from the vectors' records and what --json printed. The references are in BibTeX.",
    .example = "shardvec methods runs/ warmth.json --bibtex methods.bib",
});

}  // namespace
}  // namespace shardvec::cli
