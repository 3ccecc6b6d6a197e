#include "cli/program.hpp"

int main(int argc, char** argv) { return shardvec::cli::run_program(argc, argv, shardvec::single_rank()); }
