// shardvec's public interface: pack text, train, load vectors, query them and judge them. Whatever is written against
// the headers in this folder keeps compiling and working; later releases add members only at the end of a struct.
// Every function throws one of the types in errors.hpp on failure, and none prints.
#pragma once

#include "shardvec/analysis.hpp"
#include "shardvec/corpora.hpp"
#include "shardvec/documents.hpp"
#include "shardvec/errors.hpp"
#include "shardvec/findings.hpp"
#include "shardvec/packing.hpp"
#include "shardvec/prediction.hpp"
#include "shardvec/sweeps.hpp"
#include "shardvec/training.hpp"
