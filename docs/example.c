/* Mines a log from your own MPI program: mpirun -np 2 ./example orders.csv results */
#include <casemill/casemill.h>
#include <stdio.h>

static void print_result(void *context, const char *text)
{
    fputs(text, context);
}

static void mine(const char *log, const char *folder, cm_error *err)
{
    const cm_observer observer = {.context = stdout, .result = print_result};
    cm_options *options = cm_options_new("mine", err);
    if (options && cm_options_add_input(options, log, err) &&
        cm_options_set(options, "output", folder, err) && cm_options_set(options, "min-count", "5", err))
        cm_run(MPI_COMM_WORLD, options, &observer, err);
    cm_options_free(options);
}

int main(int argc, char *argv[])
{
    if (argc != 3) {
        fprintf(stderr, "usage: %s LOG FOLDER\n", argv[0]);
        return CM_USAGE;
    }
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    cm_error err = {0};
    mine(argv[1], argv[2], &err);
    if (err.status != CM_OK && rank == 0)
        fprintf(stderr, "%s\n", err.message);

    MPI_Finalize();
    return (int)err.status;
}
