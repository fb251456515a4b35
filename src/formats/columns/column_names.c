#include "formats/columns/column_names.h"

#include <ctype.h>

/* Each list has a blank on both sides of every name. */
static const struct {
    const char *standard, *usual, *loose;
} vocabulary[] = {
    [CM_MEANS_CASE] =
        {" caseconceptname ",
         " case caseid casekey caseidentifier casenumber caseno casenr traceid processinstanceid ",
         " trace casename processinstance procinstid fallid "},
    [CM_MEANS_ACTIVITY] =
        {" conceptname ", " activity activityen activityname activitylabel eventconceptname ",
         " activityid activitykey activitycode activitytype activityde aktivität event eventname task "
         "taskname action step stepname actname operation "},
    [CM_MEANS_TIME] = {" timetimestamp ",
                       " timestamp eventtime eventtimestamp eventtimetimestamp datetime eventdatetime ",
                       " time date eventdate ts zeitstempel datum uhrzeit timeofday "},
    [CM_MEANS_START] =
        {"", " starttimestamp starttime startdatetime timestampstart startedat begintime begintimestamp ",
         " start startdate started begin begindate "},
    [CM_MEANS_END] =
        {"",
         " completetimestamp completetime completiontime completiontimestamp endtimestamp endtime "
         "enddatetime timestampend timestampcomplete completedat endedat finishtime finishedat ",
         " end enddate complete completedate completiondate finish finishdate "},
    [CM_MEANS_RESOURCE] = {" orgresource ", " resource resourcename eventorgresource ",
                           " resourceid ressource user username userid employee agent performer originator "
                           "assignee bearbeiter "},
    [CM_MEANS_LIFECYCLE] = {" lifecycletransition ", " lifecycle lifecycleid eventlifecycletransition ", ""},
    [CM_MEANS_INSTANCE] = {" conceptinstance ", " activityinstance activityinstanceid ", ""},
};

/* The usual names that still say what a column is when other words come before them. */
static const char heads[] =
    " caseid casekey activity activityname timestamp eventtime starttimestamp starttime "
    "endtimestamp endtime completetimestamp resource ";

/* After one of these, a name speaks of something other than the event itself: "next_activity". */
static const char qualifiers[] =
    " case trace next previous prev prior last first parent planned plan scheduled due "
    "expected target original export load import insert update updated modified ";

static bool lists(const char *list, const char *name, size_t length)
{
    for (const char *at = list; length && (at = memmem(at, strlen(at), name, length)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static void look_up(const char *plain, cm_name_reading *reading)
{
    size_t length = strlen(plain);
    for (size_t meaning = 0; meaning < CM_COUNT_OF(vocabulary) && !reading->match; meaning++) {
        reading->meaning = (cm_meaning)meaning;
        if (lists(vocabulary[meaning].standard, plain, length))
            reading->match = CM_MATCH_STANDARD;
        else if (lists(vocabulary[meaning].usual, plain, length))
            reading->match = CM_MATCH_USUAL;
        else if (lists(vocabulary[meaning].loose, plain, length))
            reading->match = CM_MATCH_LOOSE;
    }
}

/* Fills `plain`, and returns a bit for each of its letters that starts a word. */
static uint64_t simplify(cm_text name, char *plain)
{
    uint64_t word_starts = 0;
    size_t length = 0;
    unsigned char before = ' ';
    for (size_t i = 0; i < name.length; before = (unsigned char)name.bytes[i++]) {
        unsigned char c = (unsigned char)name.bytes[i];
        if (c == 0xc2 && i + 1 < name.length && name.bytes[i + 1] == '\xa0') { /* a no-break space */
            i++;
            continue;
        }
        if (c < 0x80 && !isalnum(c))
            continue;
        if ((before < 0x80 && !isalnum(before)) || (islower(before) && isupper(c)))
            word_starts |= UINT64_C(1) << length;
        plain[length++] = (char)tolower(c);
    }
    if (length > 3 && strcmp(plain + length - 3, "utc") == 0)
        plain[length - 3] = '\0';
    return word_starts;
}

static void look_up_ending(uint64_t word_starts, cm_name_reading *reading)
{
    const char *plain = reading->plain;
    size_t length = strlen(plain);
    for (size_t word = 0, next = 1; next < length && !reading->match; next++) {
        if (!(word_starts >> next & 1))
            continue;
        if (lists(qualifiers, plain + word, next - word))
            return;
        word = next;
        if (lists(heads, plain + word, length - word))
            look_up(plain + word, reading);
    }
    reading->match = reading->match ? CM_MATCH_LOOSE : CM_MATCH_NONE;
}

cm_name_reading cm_name_read(cm_text name)
{
    cm_name_reading reading = {0};
    name = cm_text_trim(name);
    if (name.length >= sizeof reading.plain)
        return reading;
    reading.has_blank = memchr(name.bytes, ' ', name.length);
    uint64_t word_starts = simplify(name, reading.plain);
    look_up(reading.plain, &reading);
    if (!reading.match)
        look_up_ending(word_starts, &reading);
    /* pm4py puts "case:" before the attributes of a trace, of which only the name is the case's id. */
    if (reading.match && reading.match != CM_MATCH_STANDARD && name.length > strlen("case:") &&
        cm_text_starts_with(name, "case:"))
        reading.match = CM_MATCH_LOOSE;
    return reading;
}

bool cm_names_are_date_and_time(const cm_name_reading *date, const cm_name_reading *time)
{
    if (lists(" date datum ", date->plain, strlen(date->plain)))
        return lists(" time timeofday uhrzeit zeit ", time->plain, strlen(time->plain));
    /* In a database, event_time is a whole timestamp; in a sheet, "Event Time" is a time of day. */
    if (strcmp(time->plain, "eventtime") == 0 && !time->has_blank)
        return false;
    size_t length = strlen(date->plain);
    if (length < 4 || strcmp(date->plain + length - 4, "date") != 0)
        return false;
    return memcmp(date->plain, time->plain, length - 4) == 0 && strcmp(time->plain + length - 4, "time") == 0;
}

bool cm_name_is_of_objects(cm_text name)
{
    static const char *const beginnings[] = {"ocel:type:", "ocel:omap", "ocel:oid", "ocel_object_id", "ot:"};
    for (size_t i = 0; i < CM_COUNT_OF(beginnings); i++)
        if (cm_text_starts_with_folded(cm_text_trim(name), cm_text_of(beginnings[i])))
            return true;
    return false;
}
