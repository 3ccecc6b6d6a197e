#include "cli/query_command.hpp"

namespace shardvec::cli {
namespace {

class SimilarCommand : public QueryCommand {
 public:
  SimilarCommand() : QueryCommand(QueryKind::neighbours, "Words to look up", "Look up these words too, one a line") {}
};

const bool similar_registered = register_command<SimilarCommand>({
    .name = "similar",
    .group = Group::vectors,
    .summary = "List the words nearest to a word",
    .description = "Searches exactly, by cosine. With no word given, it prompts on a terminal, and otherwise reads "
                   "one word a line from standard input.",
    .example = "shardvec similar vectors.bin river bank\n"
               "shardvec similar vectors.bin --words terms.txt --top 20 --csv > neighbours.csv",
});

}  // namespace
}  // namespace shardvec::cli
