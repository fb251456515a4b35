/* cm_run as a guest in another's program. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "casemill/casemill.h"
#include "files/tree.h"
#include "ranks.h"

#define ORDERS CM_TESTS_FOLDER "/../docs/orders.csv"
#define ORDER_EVENTS 678

static char folder[] = "/tmp/casemill-test-XXXXXX";

static int make_folder(void **state)
{
    (void)state;
    strcpy(folder + strlen(folder) - strlen("XXXXXX"), "XXXXXX");
    bool failed = test_team.rank == 0 && !mkdtemp(folder);
    cm_team_broadcast(&test_team, folder, sizeof folder);
    return failed;
}

static int remove_folder(void **state)
{
    (void)state;
    MPI_Barrier(MPI_COMM_WORLD);
    if (test_team.rank == 0)
        cm_remove_tree(folder);
    return 0;
}

typedef struct {
    char text[128];
} path;

static path path_of(const char *name, const char *ending)
{
    path joined;
    snprintf(joined.text, sizeof joined.text, "%s/%s%s", folder, name, ending);
    return joined;
}

/* Reads `input` that many times over. */
static cm_status run(MPI_Comm communicator, const char *command, const char *input, int copies, path output)
{
    cm_error err = {0};
    cm_options *options = cm_options_new(command, &err);
    for (int i = 0; i < copies; i++)
        assert_true(cm_options_add_input(options, input, &err));
    assert_true(cm_options_set(options, "output", output.text, &err));
    cm_status status = cm_run(communicator, options, NULL, &err);
    cm_options_free(options);
    return status;
}

static json_int_t figure(const char *results, const char *file, const char *key)
{
    json_t *all = json_load_file(path_of(results, file).text, 0, NULL);
    json_int_t value = json_integer_value(json_object_get(all, key));
    json_decref(all);
    return value;
}

TEST(a_run_leaves_nothing_to_the_next)
{
    assert_int_equal(run(MPI_COMM_WORLD, "mine", ORDERS, 2, path_of("first", "")), CM_OK);
    assert_int_equal(run(MPI_COMM_WORLD, "mine", path_of("absent", "").text, 1, path_of("none", "")),
                     CM_FAILED);
    assert_int_equal(run(MPI_COMM_WORLD, "convert", ORDERS, 1, path_of("store", ".h5")), CM_OK);
    assert_int_equal(run(MPI_COMM_WORLD, "mine", path_of("store", ".h5").text, 1, path_of("second", "")),
                     CM_OK);
    assert_int_equal(figure("first", "/summary.json", "events"), 2 * ORDER_EVENTS);
    assert_int_equal(figure("second", "/summary.json", "events"), ORDER_EVENTS);
}

/* The halves are in reverse order, so that neither's first rank is the world's. */
TEST(two_halves_run_jobs_of_their_own_beside_the_hosts_messages)
{
    const int half = (int)test_team.rank % 2, sent = 7;
    const char *name = half ? "odd" : "even";
    MPI_Comm communicator;
    MPI_Comm_split(MPI_COMM_WORLD, half, -(int)test_team.rank, &communicator);
    int rank, size, received = 0;
    MPI_Comm_rank(communicator, &rank);
    MPI_Comm_size(communicator, &size);
    MPI_Request request;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &request);

    assert_int_equal(run(communicator, "convert", ORDERS, 1 + half, path_of(name, ".h5")), CM_OK);
    assert_int_equal(run(communicator, "mine", path_of(name, ".h5").text, 1, path_of(name, "")), CM_OK);

    MPI_Send(&sent, 1, MPI_INT, rank, 0, communicator);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert_int_equal(received, sent);
    assert_int_equal(figure(name, "/summary.json", "events"), (1 + half) * ORDER_EVENTS);
    assert_int_equal(figure(name, "/metrics.json", "ranks"), size);
    MPI_Comm_free(&communicator);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_run_leaves_nothing_to_the_next, make_folder, remove_folder),
        cmocka_unit_test_setup_teardown(two_halves_run_jobs_of_their_own_beside_the_hosts_messages,
                                        make_folder, remove_folder),
    };
    return run_on_ranks(tests, CM_COUNT_OF(tests));
}
