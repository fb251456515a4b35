#include "formats/parquet/decoder.h"

#include "formats/parquet/cells.h"
#include "formats/parquet/numerals.h"

static bool load_zone(cm_parquet_file *file, cm_error *err)
{
    return file->zone || !file->options->timezone ||
           (file->zone = cm_zone_load(file->options->timezone, err));
}

bool cm_parquet_decode(cm_parquet_decoder *decoder, size_t count, cm_text *cells, cm_time *times,
                       cm_error *err)
{
    cm_parquet_values *values = &decoder->values;
    const cm_parquet_field *field = values->field;
    /* Values go straight to where they are wanted, unless two forms are made of them. */
    int64_t own_numbers[CM_BATCH_ROWS], *numbers = times && !cells ? times : own_numbers;
    cm_text own_texts[CM_BATCH_ROWS], *texts = cells ? cells : own_texts;
    if (cm_parquet_is_number(field) ? !cm_parquet_values_numbers(values, count, numbers, err)
                                    : !cm_parquet_values_texts(values, count, texts, err))
        return false;
    const cm_parquet_raw raw = {numbers, texts, count};
    if (times) {
        if (field->local && !load_zone(values->file, err))
            return false;
        cm_parquet_microseconds(field, raw, times);
        cm_parquet_settle_times(field->local ? values->file->zone : NULL, times, count);
    }
    return !cells || cm_parquet_spell(values->file, field, raw, cells, &decoder->spelled, err);
}

size_t cm_parquet_decoder_longest(const cm_parquet_decoder *decoder)
{
    return CM_NUMERAL_SIZE + 2 * decoder->values.longest;
}

void cm_parquet_decoder_free(cm_parquet_decoder *decoder)
{
    cm_parquet_values_free(&decoder->values);
    cm_buffer_free(&decoder->spelled);
}
