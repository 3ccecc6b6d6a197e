// A simulation of how stale hot rows get on many cores, which time slices on a few cores do not show. Workers take
// turns, so that between a worker's copy of a row and its flush, every other worker trains as much. Score the vectors.
#include <iostream>

#include "core/error.hpp"
#include "train/worker.hpp"
#include "vectors/vector_writer.hpp"

namespace shardvec {
namespace {

void simulate(const Path& corpus, uint32_t threads, const Path& output) {
  VectorWriter writer(output, vector_format_for(output));
  const Pack pack(corpus);
  const ModelSettings settings;
  RunSettings run;
  run.threads = threads;
  const Lexicon lexicon = choose_words(pack, {.min_count = settings.min_count});
  const Task task(pack, lexicon, settings);
  Model model = starting_model(settings, lexicon.words.size(), Topology::of_this_job(), 1);
  std::vector<std::unique_ptr<Worker>> workers;
  const HotTables hot = hot_tables(task, model, run);
  for (unsigned thread = 0; thread < threads; ++thread)
    workers.push_back(std::make_unique<Worker>(task, model, run, hot, thread));

  for (uint64_t position = 0; !workers.empty(); std::erase(workers, nullptr)) {
    for (std::unique_ptr<Worker>& worker : workers) {
      worker->train(0);
      if (worker->planner().done() < worker->planner().size()) {
        worker->end_batch();
      } else {
        worker->flush_hot_rows();
        if (position == task.schedule.positions()) {
          worker.reset();
          continue;
        }
        worker->load(static_cast<double>(position++));
      }
      worker->plan(worker->planner().size());
      worker->bind_shared();
    }
  }
  writer.write({lexicon.words, model.take_vectors()}, 1);
}

}  // namespace
}  // namespace shardvec

int main(int argc, char** argv) {
  try {
    if (argc != 4) shardvec::fail("usage: many_threads CORPUS.svp THREADS VECTORS");
    shardvec::simulate(argv[1], static_cast<uint32_t>(std::stoul(argv[2])), argv[3]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
