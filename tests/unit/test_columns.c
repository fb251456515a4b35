#include "support.h"

#include <stdlib.h>

#include "formats/columns/columns.h"
#include "reading.h"

/* Such as "case=1 activity=2 time=3+4", or the error. */
static char *roles_of(const char *names, const char *const *settings)
{
    cm_error err = {0};
    cm_header header = {0};
    for (const char *end; *names; names = end + (*end != 0)) {
        end = strchrnul(names, ',');
        cm_header_add(&header, (cm_text){names, (size_t)(end - names)}, &err);
    }
    cm_options *options = options_of(settings);
    cm_columns columns;
    cm_buffer out = {0};
    if (!cm_columns_resolve(&header, header.count, options, "log.csv", false, &columns, &err))
        cm_buffer_print(&out, &(cm_error){0}, "%s", err.message);
    for (cm_role role = 0; cm_ok(&err) && role < CM_ROLE_COUNT; role++) {
        if (columns.roles[role].count)
            cm_buffer_print(&out, &err, "%s%s", role ? " " : "", cm_role_option(role));
        for (size_t i = 0; i < columns.roles[role].count; i++)
            cm_buffer_print(&out, &err, "%c%u", i ? '+' : '=', columns.roles[role].columns[i] + 1);
    }
    cm_options_free(options);
    cm_header_free(&header);
    return out.bytes;
}

static void assert_roles(const char *names, const char *const *settings, const char *expected)
{
    char *found = roles_of(names, settings);
    assert_string_equal(found, expected);
    free(found);
}

static void assert_refused(const char *names, const char *const *settings, const char *reason)
{
    char *found = roles_of(names, settings);
    assert_contains(found, reason);
    free(found);
}

TEST(the_usual_headers_are_recognised)
{
    static const char *const cases[][2] = {
        {",concept:name,org:resource,time:timestamp,case:concept:name,case:resource,lifecycle:transition",
         "case=5 activity=2 time=4 resource=3 lifecycle-column=7"},
        {"case:concept:name,concept:name,time:timestamp,start_timestamp",
         "case=1 activity=2 time=4 end-time=3"},
        {"Case ID,Activity,Resource,Start Timestamp,Complete Timestamp,Variant",
         "case=1 activity=2 time=4 end-time=5 resource=3"},
        {"Case ID,Activity,Complete Timestamp", "case=1 activity=2 time=3"},
        {"case,event,startTime,completeTime", "case=1 activity=2 time=3 end-time=4"},
        {"case_id,activity,activity_instance_id,lifecycle_id,timestamp,resource_id,.order",
         "case=1 activity=2 time=5 resource=6 lifecycle-column=4 instance=3"},
        {"_CASE_KEY,ACTIVITY_DE,ACTIVITY_EN,EVENTTIME,_SORTING,USER_NAME",
         "case=1 activity=3 time=4 resource=6"},
        {" CASE_ID ,activity ,TIMESTAMP", "case=1 activity=2 time=3"},
        {"Case,Activity,Event Date,Event Time", "case=1 activity=2 time=3+4"},
        {"Fall-ID,Aktivität,Uhrzeit,Datum,Bearbeiter", "case=1 activity=2 time=4+3 resource=5"},
        {"Case\u00a0ID,Activity\u00a0,Date,Time of day", "case=1 activity=2 time=3+4"},
        {"Case,Activity,Date,Time", "case=1 activity=2 time=3+4"},
        {"Case,Activity,Start Date,Start Time,End Date,End Time", "case=1 activity=2 time=3+4 end-time=5+6"},
        {"Case,Activity,EVENTDATE,EVENTTIME", "case=1 activity=2 time=4"},
        {"case,activity,start,end,resource", "case=1 activity=2 time=3 end-time=4 resource=5"},
    };
    for (size_t i = 0; i < CM_COUNT_OF(cases); i++)
        assert_roles(cases[i][0], NULL, cases[i][1]);
}

TEST(a_whole_header_beats_a_partial_match)
{
    assert_roles("Order Case ID,Case ID,Main Activity,Activity,Load Timestamp,Timestamp", NULL,
                 "case=2 activity=4 time=6");
    assert_roles("Order Case ID,Main Activity,next_activity,Posting Timestamp", NULL,
                 "case=1 activity=2 time=4");
}

TEST(a_tie_or_a_gap_is_never_settled_quietly)
{
    assert_refused("case,Case ID,activity,timestamp", NULL,
                   "both \"case\" and \"Case ID\" could be the case id; choose with --case");
    assert_refused("case,activity,timestamp,timestamp", NULL, "--time");
    assert_refused("case,activity,Timestamp,Start Timestamp", NULL, "--end-time");
    assert_refused("case,what,timestamp", NULL,
                   "name it with --activity. The header has: \"case\", \"what\", \"timestamp\"");
    assert_refused("case,activity", NULL, "--no-time");
    assert_refused("case activity timestamp", NULL, "--delimiter");
    assert_refused("c1,pay,2024-01-20 10:00", NULL, "--no-header");
    assert_refused("c1,pay,2024-01-20 10:00", OPTIONS("case=1", "activity=2", "time=3"), "--no-header");
}

TEST(columns_are_named_or_counted)
{
    assert_roles("EBELN,EBELP,STEP,UDATE,UTIME,SEQ",
                 OPTIONS("case=ebeln", "case=2", "activity= Step ", "time=UDATE", "time=UTIME", "order=SEQ"),
                 "case=1+2 activity=3 time=4+5 order=6");
    assert_roles("3,activity,x,timestamp", OPTIONS("case=3"), "case=1 activity=2 time=4");
    assert_roles("id,ID,activity,timestamp", OPTIONS("case=ID"), "case=2 activity=3 time=4");
    assert_roles("case,activity,timestamp,resource", OPTIONS("activity=resource", "no-time"),
                 "case=1 activity=4 resource=4");
    assert_refused("id,id,activity,timestamp", OPTIONS("case=id"), "columns 1 and 2 are both named");
    assert_refused("case,activity,timestamp", OPTIONS("resource=4"), "has no column \"4\"; give --resource");
}

TEST(nothing_is_guessed_in_a_converted_log)
{
    assert_roles("case,activity,start,end,resource,Timestamp,lifecycle,casemill:order", NULL,
                 "case=1 activity=2 time=3 end-time=4 resource=5 order=8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_headers_are_recognised),
        cmocka_unit_test(a_whole_header_beats_a_partial_match),
        cmocka_unit_test(a_tie_or_a_gap_is_never_settled_quietly),
        cmocka_unit_test(columns_are_named_or_counted),
        cmocka_unit_test(nothing_is_guessed_in_a_converted_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
