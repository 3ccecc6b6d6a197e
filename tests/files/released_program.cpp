// Written against release 1.0's shardvec.hpp, and uses every name in it. It must keep compiling and passing as it is.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <shardvec/shardvec.hpp>
#include <stdexcept>

using namespace shardvec::api;

namespace {

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

void use_everything(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  {
    std::ofstream text(folder / "a.txt");
    for (unsigned at = 0, state = 1; at < 24000; ++at, state = state * 1664525 + 1013904223)
      text << static_cast<char>('A' + at / 8 % 4) << static_cast<char>('a' + (state >> 30))
           << (at % 8 == 7 ? '\n' : ' ');
  }
  const PackOptions packing{false, false, "text", 1, 0, 0};
  const auto [documents, sentences, tokens, vocabulary, notes] = pack({folder / "a.txt"}, folder / "a.svp", packing);
  require(documents == 3000 && sentences == 3000 && tokens == 24000 && vocabulary == 16 && notes.empty(), "pack");
  const PackSummary cased = pack({folder / "a.txt"}, folder / "b.svp", {.whitespace_tokenizer = true, .threads = 1});
  require(cased.tokens == tokens, "whitespace");

  double done = 0;
  const TrainOptions training{false, 12, 5, 5, false, 0, 5, 5, 0, 1, true, 1, 2, [&](double share) { done = share; }};
  WordVectors (*const trainer)(const std::filesystem::path&, const TrainOptions&) = &train;
  trainer(folder / "a.svp", training).save(folder / "a.bin");
  require(done == 1, "progress");
  require(train(folder / "b.svp", {.cbow = true, .dim = 4, .hierarchical_softmax = true}).contains("Aa"), "cbow");

  const WordVectors vectors = (&WordVectors::load)(folder / "a.bin");
  require(vectors.size() == 16 && vectors.dim() == 12 && vectors.contains(vectors.word(15)), "shape");
  require(vectors.vector("aa").size() == 12, "vector");
  const auto [word, cosine] = vectors.similar("ba").front();
  require(word[0] == 'b' && std::abs(cosine - vectors.cosine("ba", word)) < 1e-4, "similar");
  const std::vector<Neighbour> answers = vectors.analogy("aa", "ca", "ab", 1);
  require(answers.at(0).word[0] == 'c', "analogy");
  try {
    vectors.vector("zebra");
    require(false, "an unknown word");
  } catch (const std::runtime_error&) {
    std::filesystem::remove_all(folder);
  }
}

}  // namespace

int main() {
  try {
    use_everything("released-program-files");
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
