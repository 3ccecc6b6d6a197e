// Python, linked with the sanitizers' runtime, which must be in a process before it can import a sanitized binding.
#include <Python.h>

int main(int argc, char** argv) { return Py_BytesMain(argc, argv); }
