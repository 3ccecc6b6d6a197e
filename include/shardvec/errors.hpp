// What shardvec throws. A message is written for the user: it names the file, the cause and the remedy.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace shardvec {

// Thrown as itself when the content of a file is at fault, or training fails.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  // Those that the message names, by their keys.
  std::vector<std::string> settings = {};
};

// A vector file ends before the rows that it promises.
class Truncated : public Error {
 public:
  using Error::Error;
};

// The request is wrong whatever the files hold.
class UsageError : public Error {
 public:
  using Error::Error;
};

// The operating system refused to open, read or write a file.
class FileError : public Error {
 public:
  FileError(const std::string& message, int error_number) : Error(message), error_number_(error_number) {}
  // As errno: ENOENT, ENOSPC and so on.
  int error_number() const { return error_number_; }

 private:
  int error_number_;
};

// The work needs more memory than the job has.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

class UnknownWord : public Error {
 public:
  using Error::Error;
};

// The caller cancelled, or a time limit was reached. Outputs are as they were, and any checkpoint is up to date.
class Stopped : public Error {
 public:
  using Error::Error;
};

}  // namespace shardvec
