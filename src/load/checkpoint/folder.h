/* The folder of a checkpoint: a lock, journals, and the manifest that says how much of them counts. Replacing
 * the manifest is the one step that commits. No file of another name is ever touched. */
#pragma once

#include "base/buffer.h"

/* Of all that a checkpoint holds: the manifest, journals and records (log/record.h). */
#define CM_CHECKPOINT_VERSION 2

/* Zeroed is not claimed. */
typedef struct {
    const char *path; /* borrowed */
    int descriptor, lock;
    bool has_manifest;
    bool is_new;
} cm_checkpoint_folder;

/* Makes the folder if need be, whose parent must exist. Refuses one that another job uses, or that holds
 * other files and no checkpoint. Release it afterwards, also after a failure. */
bool cm_checkpoint_folder_claim(cm_checkpoint_folder *folder, const char *path, cm_error *err);

/* Keeps a manifest with its journals unless the job is `finished`, and removes all else of the job's. */
void cm_checkpoint_folder_release(cm_checkpoint_folder *folder, bool finished);

/* Appends the manifest's content, once its version and checksum are found right. */
bool cm_checkpoint_folder_load(const cm_checkpoint_folder *folder, cm_buffer *content, cm_error *err);

/* The journals that it names must have been synced. */
bool cm_checkpoint_folder_commit(cm_checkpoint_folder *folder, cm_text content, cm_error *err);

/* Where a journal is. Release the path with free(). */
char *cm_checkpoint_journal_path(const char *folder, uint64_t segment, size_t part, cm_error *err);
