#include <unistd.h>

#include <csignal>

#include "cli/program.hpp"
#include "files/claim.hpp"
#include "files/file.hpp"

namespace shardvec::cli {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<bool> interrupted = false;
std::atomic<bool> dying = false;

using Handler = void (*)(int, siginfo_t*, void*);

void handle(int signal, Handler handler) {
  struct sigaction action {};
  // `nohup` and background jobs start with a signal ignored, and mean it.
  if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) return;
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  ::sigaction(signal, &action, nullptr);
}

void die(int signal, siginfo_t* /*info*/, void* /*context*/) {
  remove_claims();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void explain_bus_error(int signal, siginfo_t* info, void* context) {
  const char* name = mapped_file_name(info->si_addr);
  if (name == nullptr) {
    die(signal, info, context);
    return;
  }
  // Every worker hits the same hole; one speaks.
  while (dying.exchange(true)) ::pause();
  for (const std::string_view part :
       {"error: ", name,
        ": the file was truncated, or its disk failed, while it was being read; restore it and run again\n"}) {
    if (::write(STDERR_FILENO, part.data(), part.size()) < 0) break;
  }
  remove_claims();
  ::_exit(kFailed);
}

void request_stop(int signal, siginfo_t* info, void* context) {
  if (signal == SIGINT && interrupted.exchange(true)) die(signal, info, context);
  stop_requested = true;
}

}  // namespace

void install_signal_handlers() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1}) handle(signal, die);
  handle(SIGBUS, explain_bus_error);
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
}

const std::atomic<bool>& catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) {
    static_cast<void>(std::signal(signal, SIG_DFL));
    handle(signal, request_stop);
  }
  return stop_requested;
}

}  // namespace shardvec::cli
