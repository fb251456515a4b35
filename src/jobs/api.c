#include "casemill/casemill.h"

#include "jobs/jobs.h"
#include "options/check.h"

cm_status cm_run(MPI_Comm communicator, const cm_options *options, const cm_observer *observer, cm_error *err)
{
    static const cm_observer deaf = {0};
    cm_error_clear(err);
    if (cm_options_check(options, err))
        cm_job_run(communicator, options, observer ? observer : &deaf, err);
    return err->status;
}

const char *cm_version(void)
{
    return CM_VERSION;
}
