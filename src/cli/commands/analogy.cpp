#include "cli/query_command.hpp"

namespace shardvec::cli {
namespace {

class AnalogyCommand : public QueryCommand {
 public:
  AnalogyCommand()
      : QueryCommand(QueryKind::analogy, "Three words: A is to B as C is to what?",
                     "Solve these too, three words a line") {}
};

const bool analogy_registered = register_command<AnalogyCommand>({
    .name = "analogy",
    .group = Group::vectors,
    .summary = "Complete an analogy: A is to B as C is to what?",
    .description = "Lists the words nearest by cosine to B - A + C, each taken at length 1, other than those three. "
                   "With no word given, it prompts on a terminal, and otherwise reads three words a line from "
                   "standard input.",
    .example = "shardvec analogy vectors.bin man king woman",
});

}  // namespace
}  // namespace shardvec::cli
