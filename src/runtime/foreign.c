#include "runtime/foreign.h"

#include "util/base.h"

#include <fnmatch.h>

/* The first rule with a pattern that matches decides. */
struct rule {
    int verdict;
    const char *patterns;
};

static const struct rule libraries[] = {
    {LIBRARY_MPI, "libmpi.so* libmpich.so*"},
    {LIBRARY_GPU, "libcuda.so* libcudart.* libcublas.* libcublasLt.* libcufft.* libcusparse.* "
                  "libcusolver.* libOpenCL.*"},
    {LIBRARY_DMA, "libibverbs.* libfabric.* libucp.* libuct.* liburing.* libaio.* libamdhip64.*"},
};

/* MPI's plain calls touch memory only as the program itself would. */
static const struct rule mpi_calls[] = {
    {CALL_PLAIN, "Comm_* Intercomm_* Group_* Type_* Cart* Graph* Dist_graph_* Dims_create "
                 "Topo_test Info_* Op_* Err* Add_error_* Attr_* Keyval_* Status_* *_c2f *_f2c"},
    {CALL_PLAIN, "Init Init_thread Initialized Finalize Finalized Abort Query_thread "
                 "Is_thread_main Wtime Wtick Pcontrol Alloc_mem Free_mem Aint_* Address"},
    {CALL_PLAIN, "Get_address Get_count Get_elements* Get_*version Get_processor_name Barrier "
                 "Ibarrier Probe Iprobe Mprobe Improbe Start Startall Cancel Test_cancelled "
                 "Pack* Unpack* Reduce_local Buffer_detach"},
    {CALL_PLAIN, "File_open File_close File_delete File_sync File_preallocate File_seek* "
                 "File_[gs]et_* File_*_errhandler"},
    {CALL_DMA, "*"},
};

static const struct rule gpu_calls[] = {
    {CALL_DMA, "clEnqueueRead* clEnqueueWrite* clEnqueueSVM* clEnqueueNativeKernel clCreateBuffer* "
               "clCreateImage* clSetKernelArgSVMPointer"},
    {CALL_LOOKUP, "cuGetProcAddress*"},
    {CALL_RESET, "cuDevicePrimaryCtxReset*"},
    {CALL_PLAIN, "cuMemcpy[AD]to[AD]* cuMemcpyPeer*"},
    {CALL_OPAQUE, "cuMemcpy*Batch* cuGraph*Memcpy* cuGraphAddNode* cuGraphNodeSetParams* "
                  "cuGraphExecNodeSetParams*"},
    {CALL_PLANE, "cuMemcpy2D*"},
    {CALL_VOLUME, "cuMemcpy3D*"},
    {CALL_LINE, "cuMemcpy* cuMemsetD* cuMemHostRegister* cuMemHostGetDevicePointer*"},
};

static int judge(const char *name, const struct rule *rules, int count) {
    for (const struct rule *rule = rules; rule < rules + count; rule++)
        for (const char *at = rule->patterns; *at; at += *at == ' ') {
            char pattern[40] = "";
            size_t length = strcspn(at, " ");
            memcpy(pattern, at, MIN(length, sizeof pattern - 1));
            if (!fnmatch(pattern, name, 0)) return rule->verdict;
            at += length;
        }
    return 0;
}

enum foreign_library foreign_library(const char *path) {
    return judge(basename(path), libraries, COUNT_OF(libraries));
}

enum foreign_call foreign_call(const char *name) {
    if (starts_with(name, "cu") || starts_with(name, "cl"))
        return judge(name, gpu_calls, COUNT_OF(gpu_calls));
    /* Extensions, and Fortran's bindings. */
    name += *name == 'P' || *name == 'p';
    if (starts_with(name, "MPIX_") || (starts_with(name, "mpi_") && name[strlen(name) - 1] == '_'))
        return CALL_DMA;
    return starts_with(name, "MPI_") ? judge(name + strlen("MPI_"), mpi_calls, COUNT_OF(mpi_calls))
                                     : CALL_PLAIN;
}
