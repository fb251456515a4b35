#include "ranks.h"

#include <stdlib.h>

#include "pairs.h"

cm_team test_team;

cm_workspace test_space(size_t memory)
{
    static cm_scratch scratch;
    scratch = test_scratch();
    return (cm_workspace){&test_team, &scratch, memory, false};
}

int run_on_ranks(const struct CMUnitTest *tests, size_t count)
{
    setenv("CMOCKA_TEST_ABORT", "1", true);
    MPI_Init(NULL, NULL);
    cm_team_open(&test_team, MPI_COMM_WORLD);
    int failed = _cmocka_run_group_tests("tests", tests, count, NULL, NULL);
    cm_team_close(&test_team);
    MPI_Finalize();
    return failed;
}
