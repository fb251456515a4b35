/* Folders with all that is in them. What returns false has set errno. No call follows a link. */
#pragma once

#include <fts.h>
#include <stdbool.h>

/* Makes the folders above `path`, and puts their names on disk. */
bool cm_make_parents(const char *path);

/* Only makes them, for a tree that will be synced as a whole. */
bool cm_make_parents_unsynced(const char *path);

/* Removes as much as it can. Safe in a signal handler. */
void cm_remove_tree(const char *path);

/* Visits `path` and all below it, in the order of names. Close it with fts_close. */
FTS *cm_walk_tree(const char *path);

/* Waits until `path` and all below it are on disk. */
bool cm_sync_tree(const char *path);

/* Waits until the name `path` is on disk. */
bool cm_sync_name(const char *path);

/* Starts the disk on a large file, so that little is left to wait for when it is synced. */
void cm_start_syncing(const char *path);
