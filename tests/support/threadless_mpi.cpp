// For LD_PRELOAD: an MPI library that grants only MPI_THREAD_SINGLE, which is 0 in Open MPI and MPICH.
extern "C" {

[[gnu::weak]] int PMPI_Init(int* argc, char*** argv);

int MPI_Init_thread(int* argc, char*** argv, int /*required*/, int* provided) {
  *provided = 0;
  return PMPI_Init(argc, argv);
}
}
