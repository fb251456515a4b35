/* tables/variants.csv. A variant's activities are a JSON array in one cell, which is streamed: a case may
 * have millions of events. */
#include "base/number.h"
#include "formats/csv/writer.h"
#include "results/result_files.h"

/* Spellings differ as names do, so the ids stay the same. */
static bool spell_activities(const cm_nodes *activities, cm_dictionary *spellings, cm_error *err)
{
    for (size_t i = 0; cm_ok(err) && i < activities->count; i++)
        cm_csv_add_spelling(spellings, activities->names[i], err);
    return cm_ok(err);
}

static void write_activities(cm_writer *table, cm_spool_reader *reader, uint64_t length,
                             const cm_dictionary *spellings)
{
    cm_write_string(table, "\"[");
    uint32_t activity;
    for (uint64_t i = 0; i < length && cm_spool_next(reader, &activity, sizeof activity, table->err); i++) {
        cm_write_string(table, i ? "," : "");
        cm_write_text(table, cm_dictionary_text(spellings, activity));
    }
    cm_write_string(table, "]\"\n");
}

bool cm_write_variant_table(cm_output *output, const cm_totals *totals, cm_error *err)
{
    cm_dictionary spellings = {0};
    spell_activities(&totals->activities, &spellings, err);
    cm_writer table = cm_csv_open(output, "tables/variants.csv", "rank,cases,length,mean_s,activities", err);
    cm_spool_reader reader = {.spool = &totals->variants};
    cm_variant_totals variant;
    /* The job may have gathered more variants than the table lists, for a miner. */
    for (uint64_t rank = 1; rank <= output->options->variants && cm_ok(err) &&
                            cm_spool_next(&reader, &variant, sizeof variant, err);
         rank++) {
        cm_csv_count(&table, rank);
        cm_csv_count(&table, variant.cases);
        cm_csv_count(&table, variant.length);
        cm_csv_seconds_if(&table, totals->timed, cm_mean(variant.duration, variant.cases));
        write_activities(&table, &reader, variant.length, &spellings);
    }
    cm_spool_reader_free(&reader);
    cm_dictionary_free(&spellings);
    return cm_writer_close(&table);
}
