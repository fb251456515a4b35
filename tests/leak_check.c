/* Lets LeakSanitizer judge a program that uses MPI. Open MPI never frees much of what it allocates as it
 * starts, and as it ends it unloads the plug-ins that a suppression could name. So its start is not watched,
 * and the check comes before its end. */
#include <mpi.h>
#include <sanitizer/lsan_interface.h>

int MPI_Init(int *argc, char ***argv)
{
    __lsan_disable();
    int status = PMPI_Init(argc, argv);
    __lsan_enable();
    return status;
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    __lsan_disable();
    int status = PMPI_Init_thread(argc, argv, required, provided);
    __lsan_enable();
    return status;
}

int MPI_Finalize(void)
{
    __lsan_do_leak_check();
    return PMPI_Finalize();
}

/* The launcher's library has a thread of its own. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:libpmix\nleak:libevent\nleak:mca_pmix\n";
}

__attribute__((visibility("default"))) const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
