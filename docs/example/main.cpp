// Packs a text, trains on it, and prints a word's neighbours.
#include <iostream>
#include <shardvec/shardvec.hpp>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: example TEXT_FILE WORD\n";
    return 2;
  }
  namespace api = shardvec::api;
  try {
    api::pack({argv[1]}, "example.svp");
    api::train("example.svp", {.dim = 50, .sample = 1e-3}).save("example.bin");
    for (const auto& [word, cosine] : api::WordVectors::load("example.bin").similar(argv[2], 5)) {
      std::cout << word << ' ' << cosine << '\n';
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
