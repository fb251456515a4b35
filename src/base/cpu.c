#include "base/cpu.h"

#include <stdlib.h>
#include <string.h>

static cm_kernel best_supported(void)
{
#if CM_HAVE_X86_KERNELS
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
        !__builtin_cpu_supports("pclmul"))
        return CM_KERNEL_PORTABLE;
    /* Processors with AVX-512 but no VBMI2 slow their clock for it, and lose more than they gain. */
    return __builtin_cpu_supports("avx512vbmi2") ? CM_KERNEL_AVX512 : CM_KERNEL_AVX2;
#else
    return CM_KERNEL_PORTABLE;
#endif
}

cm_kernel cm_kernel_best(void)
{
    cm_kernel best = best_supported();
    const char *wanted = getenv("CASEMILL_KERNEL");
    for (cm_kernel kernel = CM_KERNEL_PORTABLE; wanted && kernel < best; kernel++)
        if (strcmp(wanted, cm_kernel_name(kernel)) == 0)
            return kernel;
    return best;
}

const char *cm_kernel_name(cm_kernel kernel)
{
    static const char *const names[] = {"portable", "avx2", "avx512"};
    return names[kernel];
}
