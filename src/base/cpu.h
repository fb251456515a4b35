/* Which vector kernels this processor can run. It is asked at run time: login and compute nodes
 * may differ. */
#pragma once

typedef enum { CM_KERNEL_PORTABLE, CM_KERNEL_AVX2, CM_KERNEL_AVX512 } cm_kernel;

#if defined(__x86_64__)
#define CM_HAVE_X86_KERNELS 1
#define CM_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,pclmul")))
#define CM_TARGET_AVX512 \
    __attribute__((target("avx2,bmi,bmi2,popcnt,pclmul,avx512f,avx512bw,avx512vl,avx512vbmi2")))
/* Compiles plain code for wider vectors too. The loader picks one. */
#define CM_CLONED __attribute__((target_clones("avx2", "default")))
#else
#define CM_HAVE_X86_KERNELS 0
#define CM_CLONED
#endif

/* The best one, or a lower one if the environment variable CASEMILL_KERNEL names it. Each kernel's processors
 * also run those before it. */
cm_kernel cm_kernel_best(void);

const char *cm_kernel_name(cm_kernel kernel);
