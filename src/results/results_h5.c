/* results.h5, through HDF5's serial driver. docs/results.md describes its layout. */
#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "results/result_files.h"

#define BATCH 32768
#define DENSE_SIDE 256 /* up to here, a count matrix is also stored whole */

/* A failed HDF5 call returns a negative id, on which the next one fails too. So a flag is enough. */
typedef struct {
    hid_t file, dataset_creation;
    bool timed, failed;
    cm_error *err;
} h5_file;

typedef enum { ID, COUNT, SECONDS } column_kind; /* uint32_t, uint64_t, cm_sum */

typedef struct {
    const char *name;
    column_kind kind;
    size_t offset;
} column;

/* Records of one size, in memory or in a spool. A table of pairs starts with two ids and their count. */
typedef struct {
    const column *columns;
    size_t column_count, record_size;
    uint64_t rows;
    const char *records;
    const cm_spool *spool;
    size_t matrix[2]; /* its rows and columns, for a table of pairs */
} table;

#define MOST_COLUMNS 5

static hid_t checked(h5_file *h5, hid_t result)
{
    h5->failed |= result < 0;
    return result;
}

static hid_t create_dataset(h5_file *h5, hid_t group, const char *name, hid_t type, int rank,
                            const hsize_t *sizes)
{
    hid_t space = H5Screate_simple(rank, sizes, NULL);
    hid_t dataset =
        checked(h5, H5Dcreate2(group, name, type, space, H5P_DEFAULT, h5->dataset_creation, H5P_DEFAULT));
    H5Sclose(space);
    return dataset;
}

static void write_rows(h5_file *h5, hid_t dataset, hid_t type, hsize_t first, hsize_t count,
                       const void *values)
{
    hid_t in_memory = H5Screate_simple(1, &count, NULL), in_file = H5Dget_space(dataset);
    checked(h5, H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, NULL, &count, NULL));
    checked(h5, H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, values));
    H5Sclose(in_memory);
    H5Sclose(in_file);
}

static void write_attribute(h5_file *h5, const char *name, uint64_t value)
{
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(h5->file, name, H5T_NATIVE_UINT64, space, H5P_DEFAULT, H5P_DEFAULT);
    checked(h5, H5Awrite(attribute, H5T_NATIVE_UINT64, &value));
    H5Aclose(attribute);
    H5Sclose(space);
}

/* HDF5's strings end at a NUL, so one inside a name becomes U+FFFD. */
static void append_c_string(cm_buffer *strings, cm_text name, cm_error *err)
{
    for (const char *nul; (nul = memchr(name.bytes, 0, name.length));) {
        size_t before = (size_t)(nul - name.bytes);
        cm_buffer_print(strings, err, "%.*s\xef\xbf\xbd", (int)before, name.bytes);
        name = (cm_text){nul + 1, name.length - before - 1};
    }
    cm_buffer_append(strings, name.bytes, name.length, err);
    cm_buffer_append(strings, "", 1, err);
}

static void write_names(h5_file *h5, hid_t group, const cm_nodes *nodes)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    hid_t dataset = create_dataset(h5, group, "names", type, 1, &(hsize_t){nodes->count});
    cm_buffer strings = {0};
    const char *names[1024];
    for (size_t first = 0, count; first < nodes->count && cm_ok(h5->err); first += count) {
        strings.length = 0;
        for (count = 0; count < CM_COUNT_OF(names) && first + count < nodes->count && strings.length < CM_MIB;
             count++)
            append_c_string(&strings, nodes->names[first + count], h5->err);
        for (size_t i = 0; i < count && cm_ok(h5->err); i++)
            names[i] = i ? strchr(names[i - 1], '\0') + 1 : strings.bytes;
        if (cm_ok(h5->err))
            write_rows(h5, dataset, type, first, count, names);
    }
    cm_buffer_free(&strings);
    checked(h5, H5Dclose(dataset));
    H5Tclose(type);
}

static hid_t type_of(column_kind kind)
{
    return kind == ID ? H5T_NATIVE_UINT32 : kind == COUNT ? H5T_NATIVE_UINT64 : H5T_NATIVE_DOUBLE;
}

static void gather(const h5_file *h5, const table *from, const column *wanted, const char *records,
                   size_t count, void *values)
{
    const char *field = records + wanted->offset;
    for (size_t i = 0; i < count; i++, field += from->record_size) {
        cm_sum microseconds;
        if (wanted->kind == ID) {
            ((uint32_t *)values)[i] = cm_load32(field);
        } else if (wanted->kind == COUNT) {
            ((uint64_t *)values)[i] = cm_load64(field);
        } else {
            memcpy(&microseconds, field, sizeof microseconds);
            ((double *)values)[i] = h5->timed ? (double)microseconds / 1e6 : NAN;
        }
    }
}

static void fill_matrix(const table *from, const char *record, size_t count, uint64_t *matrix)
{
    for (; count; count--, record += from->record_size) {
        size_t row = cm_load32(record + from->columns[0].offset),
               across = cm_load32(record + from->columns[1].offset);
        matrix[row * from->matrix[1] + across] = cm_load64(record + from->columns[2].offset);
    }
}

static void write_columns(h5_file *h5, hid_t group, const table *from, uint64_t *matrix)
{
    hid_t datasets[MOST_COLUMNS];
    for (size_t c = 0; c < from->column_count; c++)
        datasets[c] = create_dataset(h5, group, from->columns[c].name, type_of(from->columns[c].kind), 1,
                                     &(hsize_t){from->rows});
    void *values = cm_allocate(BATCH, sizeof(uint64_t), h5->err);
    cm_spool_reader reader = {.spool = from->spool};
    for (uint64_t first = 0; values && first < from->rows && !h5->failed; first += BATCH) {
        size_t count = CM_MIN(BATCH, from->rows - first);
        const char *records = from->spool ? cm_spool_take(&reader, count * from->record_size, h5->err)
                                          : from->records + first * from->record_size;
        if (!records)
            break;
        for (size_t c = 0; c < from->column_count; c++) {
            gather(h5, from, &from->columns[c], records, count, values);
            write_rows(h5, datasets[c], type_of(from->columns[c].kind), first, count, values);
        }
        if (matrix)
            fill_matrix(from, records, count, matrix);
    }
    cm_spool_reader_free(&reader);
    free(values);
    for (size_t c = 0; c < from->column_count; c++)
        checked(h5, H5Dclose(datasets[c]));
}

static size_t matrix_cells(const table *from)
{
    return from->matrix[0] <= DENSE_SIDE && from->matrix[1] <= DENSE_SIDE ? from->matrix[0] * from->matrix[1]
                                                                          : 0;
}

typedef struct {
    const char *name;
    table table;
    const cm_nodes *named;
} part;

static void write_part(h5_file *h5, const part *from)
{
    hid_t creation = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_obj_track_times(creation, false);
    hid_t group = H5Gcreate2(h5->file, from->name, H5P_DEFAULT, creation, H5P_DEFAULT);
    if (from->named)
        write_names(h5, group, from->named);
    size_t cells = matrix_cells(&from->table);
    uint64_t *matrix = cells ? cm_allocate(cells, sizeof *matrix, h5->err) : NULL;
    write_columns(h5, group, &from->table, matrix);
    if (matrix) {
        hid_t dataset = create_dataset(h5, group, "matrix", H5T_NATIVE_UINT64, 2,
                                       (hsize_t[]){from->table.matrix[0], from->table.matrix[1]});
        checked(h5, H5Dwrite(dataset, H5T_NATIVE_UINT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, matrix));
        checked(h5, H5Dclose(dataset));
    }
    free(matrix);
    checked(h5, H5Gclose(group));
    H5Pclose(creation);
}

static bool write_file(const char *path, const cm_totals *totals, const part *parts, size_t count,
                       cm_error *err)
{
    hid_t creation = H5Pcreate(H5P_FILE_CREATE), access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_obj_track_times(creation, false);
    H5Pset_file_locking(access, false, true); /* nobody else knows the file, and Lustre may have no locks */
    H5Pset_sieve_buf_size(access, 0);         /* batches are large, and a sieve would read before it writes */
    h5_file h5 = {H5Fcreate(path, H5F_ACC_TRUNC, creation, access), H5Pcreate(H5P_DATASET_CREATE),
                  totals->timed, false, err};
    H5Pset_obj_track_times(h5.dataset_creation, false);
    write_attribute(&h5, "format_version", CM_RESULTS_FORMAT_VERSION);
    write_attribute(&h5, "events", totals->events);
    write_attribute(&h5, "cases", totals->cases);
    for (size_t i = 0; i < count; i++)
        write_part(&h5, &parts[i]);
    checked(&h5, H5Fclose(h5.file));
    H5Pclose(h5.dataset_creation);
    H5Pclose(access);
    H5Pclose(creation);
    return !h5.failed;
}

/* HDF5 cannot close a file after a failed write, and then crashes at exit. So make sure of the room first. */
static bool has_room(const char *path, const part *parts, size_t count)
{
    uint64_t bound = 64 * CM_KIB;
    for (const part *p = parts; p < parts + count; p++) {
        bound += (p->table.rows * p->table.column_count + matrix_cells(&p->table)) * sizeof(uint64_t);
        for (size_t i = 0; p->named && i < p->named->count; i++)
            bound += 64 + 2 * p->named->names[i].length;
    }
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    int failure = cm_file_reserve(descriptor, 0, bound) ? 0 : errno;
    close(descriptor);
    unlink(path);
    errno = failure;
    return !failure;
}

static const column node_columns[] = {
    {"events", COUNT, offsetof(cm_node_totals, events)}, {"cases", COUNT, offsetof(cm_node_totals, cases)},
    {"starts", COUNT, offsetof(cm_node_totals, starts)}, {"ends", COUNT, offsetof(cm_node_totals, ends)},
    {"work_s", SECONDS, offsetof(cm_node_totals, work)},
};
static const column step_columns[] = {
    {"source", ID, offsetof(cm_step, source)},           {"target", ID, offsetof(cm_step, target)},
    {"count", COUNT, offsetof(cm_step, count)},          {"cases", COUNT, offsetof(cm_step, cases)},
    {"total_s", SECONDS, offsetof(cm_step, wait.total)},
};
static const column handover_columns[] = {
    {"source", ID, offsetof(cm_handover, source)},
    {"target", ID, offsetof(cm_handover, target)},
    {"count", COUNT, offsetof(cm_handover, count)},
};
static const column resource_activity_columns[] = {
    {"resource", ID, offsetof(cm_resource_activity, resource)},
    {"activity", ID, offsetof(cm_resource_activity, activity)},
    {"events", COUNT, offsetof(cm_resource_activity, events)},
};

#define IN_ARRAY(list, array, count) \
    list, CM_COUNT_OF(list), sizeof *(array), count, .records = (const char *)(array)
#define IN_SPOOL(list, from, type) \
    list, CM_COUNT_OF(list), sizeof(type), cm_spool_size(from) / sizeof(type), .spool = from

bool cm_write_results_h5(cm_output *output, const cm_totals *totals, cm_error *err)
{
    const cm_nodes *activities = &totals->activities, *resources = &totals->resources;
    const part parts[] = {
        {"activities", {IN_ARRAY(node_columns, activities->totals, activities->count)}, activities},
        {"resources", {IN_ARRAY(node_columns, resources->totals, resources->count)}, resources},
        {"dfg",
         {IN_ARRAY(step_columns, totals->steps, totals->step_count),
          .matrix = {activities->count, activities->count}},
         NULL},
        {"handover",
         {IN_SPOOL(handover_columns, &totals->handovers, cm_handover),
          .matrix = {resources->count, resources->count}},
         NULL},
        {"resource_activities",
         {IN_SPOOL(resource_activity_columns, &totals->resource_activities, cm_resource_activity),
          .matrix = {resources->count, activities->count}},
         NULL},
    };
    char *path = cm_output_stage(output, "results.h5", err);
    bool written = path && has_room(path, parts, CM_COUNT_OF(parts));
    if (written) {
        H5E_BEGIN_TRY
        {
            written = write_file(path, totals, parts, CM_COUNT_OF(parts), err);
        }
        H5E_END_TRY;
    }
    if (!written)
        cm_error_set_system(err, "cannot write %s/results.h5", output->options->output);
    free(path);
    return cm_ok(err);
}
